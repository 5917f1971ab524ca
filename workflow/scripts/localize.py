from _job import job

from pictolex.captioner.occurrences import localize_shard
from pictolex.corpus.tables import Corpus

with job(snakemake) as (inputs, output, params):
    localize_shard(
        inputs.model,
        snakemake.wildcards.language,
        Corpus.load(inputs.captions, inputs.vocabulary),
        params.folder,
        params.features,
        params.settings,
        params.seed,
        (int(snakemake.wildcards.shard), params.shards),
        output.occurrences,
        output.sums,
    )
