from _job import job

from pictolex.evaluation.lexicon import gather_metrics

with job(snakemake) as (inputs, output, params):
    methods = dict(zip(params.methods, inputs.methods, strict=True))
    gather_metrics(methods, params.default, output[0])
