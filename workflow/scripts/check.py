from _job import job

from pictolex.corpus.checks import require_clean

with job(snakemake) as (inputs, output, _):
    require_clean(inputs.reports, output[0])
