# What happens as a run starts and ends.

from filelock import FileLock, Timeout
from snakemake.settings.enums import Quietness

from pictolex.storage.files import PARTIAL_SUFFIX

# In place of Snakemake's lock, which outlives a killed run: the system releases this one.
RUN_LOCK = FileLock(f"{RUN}/.lock", timeout=0, thread_local=False)

# `--quiet progress` overlooks these, which would come between every two jobs.
if Quietness.PROGRESS in (workflow.output_settings.quiet or ()):
    logger.addFilter(lambda record: not str(record.msg).startswith(("Select jobs", "Execute ")))


onstart:
    try:
        RUN_LOCK.acquire()
    except Timeout:
        sys.exit(f"Another process is working on {RUN}. Wait for it, or choose another `run`.")
    for leftover in [*Path(RUN).rglob(f".*{PARTIAL_SUFFIX}"), *Path(LOGS).rglob("*.error")]:
        leftover.unlink()


onerror:
    # Said again, because Snakemake's own account of a failure buries the cause.
    for message in dict.fromkeys(path.read_text() for path in Path(LOGS).rglob("*.error")):
        print(f"\n{message}", file=sys.stderr)
