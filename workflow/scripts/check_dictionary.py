from _job import job

from pictolex.evaluation.gold import check_gold

with job(snakemake) as (inputs, output, params):
    check_gold(params.file, *params.sides, *inputs.languages, output[0])
