"""What every script does around its one call to the library."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pictolex.errors import PictolexError

# Read on import, hence set here. A log file has no use for ten progress bars a second.
os.environ.setdefault("TQDM_MININTERVAL", "0.1" if sys.stderr.isatty() else "15")
os.environ.setdefault("TQDM_DELAY", "3")


@contextmanager
def job(snakemake: Any) -> Iterator[tuple[Any, Any, Any]]:
    """Yield the job's input, output and params. Errors that users can fix get no traceback."""
    log_path, log = Path(snakemake.log[0]), logging.getLogger("pictolex")
    to_file = logging.FileHandler(log_path, "w", "utf-8")
    log.handlers, log.propagate = [to_file, logging.StreamHandler()], False
    for handler in log.handlers:
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log.setLevel(logging.INFO)
    logging.raiseExceptions = False  # a full disk is reported by the write that matters
    log.info("%s", " ".join([snakemake.rule, *snakemake.wildcards]))
    try:
        yield snakemake.input, snakemake.output, snakemake.params
    except PictolexError as error:
        log.error("%s", error)
        with suppress(OSError):
            log_path.with_suffix(".error").write_text(str(error), "utf-8")
        sys.exit(1)
    except Exception:
        log.exception("%s failed.", snakemake.rule)
        sys.exit(1)
