from _job import job

from pictolex.vision.features import FeatureCache

with job(snakemake) as (_, _, params):
    FeatureCache.fetch_weights(params.features)
