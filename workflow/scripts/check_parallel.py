from _job import job

from pictolex.alignment.languages import Languages
from pictolex.evaluation.parallel_check import check_parallel

with job(snakemake) as (inputs, output, params):
    check_parallel(params.settings, Languages.of(*params.sides), params.max_length).write(output[0])
