import shutil

from _job import job

from pictolex.storage.files import atomic_path

with job(snakemake) as (inputs, output, _), atomic_path(output[0]) as scratch:
    shutil.copyfile(inputs.table, scratch)
