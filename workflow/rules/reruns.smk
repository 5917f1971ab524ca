# Decides which jobs are out of date.
#
# Snakemake follows the files that pass between jobs. All else that a job depends on goes into one
# fingerprint: its params, the content of the users' files that they name, the names of its inputs,
# and the code that its script imports. Snakemake's own triggers miss edited modules and files
# changed in place, and fire on touched scripts and reordered keys, so profiles/default
# turns them off.
#
# A job whose fingerprint is not the recorded one gains two inputs: a fresh file, which makes it
# run, and the input check, which makes it wait. A standing `ancient` link to the check would not
# do: Snakemake overlooks a job's own changes when anything upstream of it is due to run.

import uuid

from snakemake.io import is_callable

from pictolex.storage.files import write_lines
from pictolex.storage.fingerprints import fingerprint


def track_changes():
    """Call once, after the last rule."""
    if workflow.is_main_process:
        for tracked in workflow.rules:
            if tracked.script:
                _track(tracked)


def _track(tracked):
    inputs, params = list(tracked.input), dict(tracked.params.items())
    script = (Path(str(tracked.basedir)) / tracked.script).resolve()
    is_check = tracked.name.startswith("check")

    @cache
    def current(*items):
        def value(x):
            return tracked.apply_input_function(x, dict(items))[0] if is_callable(x) else x

        values = [list(map(value, inputs)), {name: value(x) for name, x in params.items()}]
        # A check's messages name files, so it has to follow them when they move.
        return fingerprint(values, [script], CONFIG.cache_dir, locations=is_check)

    def inputs_if_outdated(wildcards):
        recorded = workflow.persistence.params(tracked.output[0].apply_wildcards(wildcards))
        if repr(current(*wildcards.items())) in (recorded or []):
            return []
        return [_fresh_file()] + ([] if is_check else rules.check.output)

    tracked.set_params(fingerprint=lambda wildcards: current(*wildcards.items()))
    tracked.set_input(if_outdated=inputs_if_outdated)


@cache
def _fresh_file():
    path = f"{RUN}/.settings-data-or-code-changed"
    write_lines(path, [uuid.uuid4().hex])
    return path
