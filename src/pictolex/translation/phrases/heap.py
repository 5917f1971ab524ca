"""A max-heap in the first `size` rows of a record array, for kernels that allocate nothing."""

import numpy as np

from pictolex.storage.kernels import lean_kernel

ENTRY = np.dtype([("priority", np.float32), ("item", np.int32)], align=True)


@lean_kernel
def push(heap: np.ndarray, size: int, priority: float, item: int) -> int:
    """Returns the new size."""
    at = size
    while at and heap[(at - 1) >> 1].priority < priority:
        heap[at] = heap[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap[at].priority, heap[at].item = priority, item
    return size + 1


@lean_kernel
def replace_top(heap: np.ndarray, size: int, priority: float, item: int) -> None:
    at, child = 0, 1
    while child < size:
        child += child + 1 < size and heap[child + 1].priority > heap[child].priority
        if heap[child].priority <= priority:
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at].priority, heap[at].item = priority, item


@lean_kernel
def drop_top(heap: np.ndarray, size: int) -> int:
    """Returns the new size."""
    replace_top(heap, size - 1, heap[size - 1].priority, heap[size - 1].item)
    return size - 1
