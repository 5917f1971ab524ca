from _job import job

from pictolex.captioner.occurrences import Shard, localize_shard
from pictolex.corpus.tables import Corpus
from pictolex.vision.features import photos_of

with job(snakemake) as (inputs, output, params):
    corpus, index = Corpus.load(inputs.captions, inputs.vocabulary), int(snakemake.wildcards.shard)
    localize_shard(
        inputs.model,
        snakemake.wildcards.language,
        Shard(corpus, index, params.shards, params.settings.max_occurrences, params.seed),
        photos_of(corpus, params.folder),
        params.features,
        params.settings.precision,
        output.occurrences,
        output.sums,
    )
