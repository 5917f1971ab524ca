from _job import job

from pictolex.corpus.language import check_language

with job(snakemake) as (_, output, params):
    code = snakemake.wildcards.language
    check_language(code, params.language, params.cache_dir, params.seed, output[0])
