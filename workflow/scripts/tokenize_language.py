from _job import job

from pictolex.corpus.language import write_language

with job(snakemake) as (_, output, params):
    code = snakemake.wildcards.language
    write_language(
        code, params.language, params.cache_dir, params.seed, output.captions, output.vocabulary
    )
