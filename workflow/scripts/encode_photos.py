from pathlib import Path

from _job import job

from pictolex.vision.features import FeatureCache
from pictolex.vision.plan import planned_photos

with job(snakemake) as (_, _, params):
    photos = planned_photos(Path(params.plan), int(snakemake.wildcards.shard))
    FeatureCache.fill(params.features, photos)
