from pathlib import Path

from _job import job

from pictolex.storage.settings import record_settings

with job(snakemake) as (_, output, params):
    record_settings(params.settings, Path(output[0]))
