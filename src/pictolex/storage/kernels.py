"""Numba kernels that release the GIL, and whose compiled code is never out of date.

Numba's cache watches only a kernel's own file, and would keep the old code of a kernel or a
constant from another one. So the cache's folder is named for all the code that the file imports.
"""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from platformdirs import user_cache_path

from pictolex.storage.code import code_digest


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    usual = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = _folder(function.__code__.co_filename, usual)  # type: ignore[attr-defined]
    try:
        return numba.njit(cache=True, nogil=True, **options)(function)
    finally:
        numba.config.CACHE_DIR = usual  # type: ignore[attr-defined]


@cache
def _folder(source: str, chosen: str) -> str:
    root = Path(chosen) if chosen else user_cache_path("pictolex")
    return str(root / "kernels" / code_digest(Path(source), root))


kernel = _compile
# For kernels that allocate nothing. Without Numba's runtime, passing an array or taking a slice
# counts no references, which saves a quarter of the time.
lean_kernel = partial(_compile, _nrt=False, error_model="numpy")
inlined_kernel = partial(_compile, inline="always")
