# Which results a run has, for the rules that score and report them.

from typing import get_args

import pictolex.report
from pictolex.config.run import Method
from pictolex.explore.run_folder import RunFolder, trains_captioner
from pictolex.report.chunk_samples import CHUNK_SYSTEMS

METHODS = get_args(Method)
TRAINED = CONFIG.captioned if trains_captioner(CONFIG) else []
REPORT_DESIGN = [Path(pictolex.report.__file__).with_name(name) for name in ("static", "templates")]


def of_captioned_sides(path):
    """As `of_both_sides`, but nothing for a pair that has only parallel text."""
    return lambda w: of_both_sides(path)(w) if CONFIG.is_captioned(PAIRS[w.pair]) else []


def print_closing_summary():
    if any(job.name == "report" for job in workflow.dag.finished_jobs):
        from pictolex.report.summary import closing_summary

        print(closing_summary(RunFolder(Path(RUN))))
