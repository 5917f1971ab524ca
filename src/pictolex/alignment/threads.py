"""Kernels that release the GIL, run over blocks of sentences, with one result on any threads."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

BLOCK = 256
# Expected counts are kept as int64 multiples of 1 / COUNT_UNIT. Unlike floats, integers sum to
# the same total in any order. A count can reach 2**31.
COUNT_UNIT = 2.0**32

Result = TypeVar("Result")


def map_blocks(
    work: Callable[[int, int], Result], size: int, threads: int, block: int = BLOCK
) -> list[Result]:
    """The results of `work(start, stop)` on each block of `range(size)`, in order."""
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda at: work(at, min(at + block, size)), range(0, size, block)))


def count_blocks(
    work: Callable[[int, int, tuple[np.ndarray, ...]], float | None],
    size: int,
    threads: int,
    shapes: Sequence[int | tuple[int, ...]],
    block: int = BLOCK,
) -> tuple[list[np.ndarray], float]:
    """An E-step: the total of each table of expected counts, and the sum of what `work` returns.

    `work(start, stop, counts)` adds `int(count * COUNT_UNIT)` to int64 tables of these shapes.
    """
    tables: dict[int, tuple[np.ndarray, ...]] = {}

    def add_to_own_tables(start: int, stop: int) -> float:
        thread = threading.get_ident()
        if thread not in tables:
            tables[thread] = tuple(np.zeros(shape, np.int64) for shape in shapes)
        return work(start, stop, tables[thread]) or 0.0

    total = sum(map_blocks(add_to_own_tables, size, threads, block))
    totals = tables.popitem()[1] if tables else [np.zeros(shape, np.int64) for shape in shapes]
    for others in tables.values():
        for table, other in zip(totals, others, strict=True):
            table += other
    return [table / COUNT_UNIT for table in totals], total
