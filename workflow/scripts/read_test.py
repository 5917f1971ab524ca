from _job import job

from pictolex.alignment.languages import Languages
from pictolex.alignment.sentences import write_test_sentences

with job(snakemake) as (inputs, output, params):
    write_test_sentences(params.files, Languages.of(*params.sides), output[0])
