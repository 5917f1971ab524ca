from _job import job

from pictolex.corpus.checks import Check
from pictolex.translation.language_model.arpa import read_arpa

with job(snakemake) as (_, output, params):
    check = Check(f"{snakemake.wildcards.language} language model: {params.arpa.name}")
    with check.gathering():
        read_arpa(params.arpa)
    check.write(output[0])
