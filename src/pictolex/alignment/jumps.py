"""The HMM's jumps. Each width up to `WIDEST` has its own weight; wider ones share a tail."""

import numpy as np

from pictolex.alignment.lanes import LANES

WIDEST = 10
WIDTHS = np.arange(-WIDEST, WIDEST + 1)
TAIL = 5.0  # half of the tail's weight lies on its first this many widths
SMOOTHING = 300.0  # a class needs about this many jumps to depart from the others


def initial_jumps(classes: int) -> np.ndarray:
    """Directions × (leave, land) × classes × widths, favouring the next word."""
    leave = np.exp(-0.4 * np.abs(WIDTHS - 1)) + 0.01
    leave[[0, -1]] *= TAIL + 1
    weights = np.stack([leave / leave.sum(), np.ones(len(WIDTHS))])
    return np.tile(weights[:, None], (2, 1, classes + 1, 1))


def estimate_jumps(counts: np.ndarray, leave_power: float, land_power: float) -> np.ndarray:
    """P(width | class left), and how much likelier the class emitted makes that width."""
    overall = counts.sum(axis=2, keepdims=True) + 1.0
    overall /= overall.sum(axis=3, keepdims=True)
    shares = (counts + SMOOTHING * overall) / (counts.sum(axis=3, keepdims=True) + SMOOTHING)
    leave = shares[:, 0] ** leave_power
    # A tail is many widths, and the power is meant for each of them.
    leave[..., [0, -1]] *= (TAIL + 1) ** (1 - leave_power)
    return np.stack([leave, (shares / overall)[:, 1] ** land_power], axis=1)


def unfold(jumps: np.ndarray, longest: int) -> np.ndarray:
    """A weight for every width that the kernel can read in sentences this long."""
    widths = np.arange(-longest - LANES, longest + LANES + 1)
    weights = jumps[..., np.clip(widths, -WIDEST, WIDEST) + WIDEST]
    beyond = np.abs(widths) - WIDEST
    tail = beyond >= 0
    weights[:, 0][..., tail] *= TAIL / ((beyond[tail] + TAIL) * (beyond[tail] + TAIL + 1))
    return np.ascontiguousarray(weights, np.float32)


def fold(counts: np.ndarray) -> np.ndarray:
    """Counts for every width, summed into the widths that have a weight."""
    starts = np.concatenate([[0], counts.shape[-1] // 2 + WIDTHS[1:]])
    return np.add.reduceat(counts, starts, axis=-1, dtype=np.float64)
