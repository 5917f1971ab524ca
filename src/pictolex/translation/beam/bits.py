"""Sets of positions in a sentence, as the bits of one integer."""

from pictolex.storage.kernels import lean_kernel

MAX_WORDS = 62


@lean_kernel
def span(start: int, stop: int) -> int:
    return (1 << stop) - (1 << start)


@lean_kernel
def count(bits: int) -> int:
    found = 0
    while bits:  # compiles to one instruction
        bits &= bits - 1
        found += 1
    return found


@lean_kernel
def first_run(bits: int) -> tuple[int, int]:
    """Where the lowest run of set bits starts and stops."""
    lowest = bits & -bits
    past = (bits + lowest) & ~bits
    return count(lowest - 1), count(past - 1)


@lean_kernel
def mix(key: int, number: int) -> int:
    """A step in hashing a sequence of numbers."""
    return ((key ^ key >> 29) + number + 1) * 0x2545F4914F6CDD1D
