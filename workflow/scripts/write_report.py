from pathlib import Path

from _job import job

from pictolex.explore.run_folder import RunFolder
from pictolex.report.page import write_report

with job(snakemake) as (_, output, params):
    write_report(RunFolder(Path(params.folder)), Path(output.page), Path(output.results))
