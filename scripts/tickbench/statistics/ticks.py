"""Figures of a series of ticks."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

TICK_BUDGET_MS = 50
_SETTLED_WITHIN, _SETTLED_WITHIN_MS = 0.15, 0.5


def instability_ratio(durations_ms: ArrayLike) -> float:
    """How much tick periods swing: 0 for a steady server, however slow, and near 1 at most."""
    periods = np.maximum(TICK_BUDGET_MS, np.asarray(durations_ms, dtype=np.float64))
    expected_ticks = periods.sum() // TICK_BUDGET_MS
    return float(np.abs(np.diff(periods)).sum() / (2 * TICK_BUDGET_MS * expected_ticks))


def ticks_per_second(starts: NDArray[np.float64], window: tuple[float, float]) -> float:
    """The tick rate, with the parts of ticks at both edges, which matter when there are few."""
    first, last = np.interp(window, starts, np.arange(len(starts)))
    return float((last - first) / (window[1] - window[0]))


def drift(durations: NDArray[np.float64]) -> tuple[float, float]:
    """The means of the first and the second half."""
    half = max(1, len(durations) // 2)
    return float(durations[:half].mean()), float(durations[-half:].mean())


def has_settled(costs_ms: Sequence[float]) -> bool:
    """Whether two stretches of a warm-up have yet been about as dear as the two before them.

    It stays true once it is, since a shared machine goes on changing its speed for ever.
    """
    means = [(one + two) / 2 for one, two in itertools.pairwise(costs_ms)]
    return any(
        early - late <= max(_SETTLED_WITHIN * early, _SETTLED_WITHIN_MS)
        for early, late in zip(means, means[2:], strict=False)
    )


def stalls(starts: NDArray[np.float64], durations_ms: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each tick, by how many ms the next was overdue, where that cost a whole tick or more."""
    overdue = np.diff(starts, append=starts[-1:]) * 1000 - np.maximum(durations_ms, TICK_BUDGET_MS)
    return np.where(overdue >= TICK_BUDGET_MS, overdue, 0.0)
