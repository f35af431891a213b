"""Figures of a series of ticks."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

TICK_BUDGET_MS = 50


def instability_ratio(durations_ms: ArrayLike) -> float:
    """0 for a steady server, however slow; near 1 when it swings as much as it can."""
    periods = np.maximum(TICK_BUDGET_MS, np.asarray(durations_ms, dtype=np.float64))
    expected_ticks = periods.sum() // TICK_BUDGET_MS
    return float(np.abs(np.diff(periods)).sum() / (2 * TICK_BUDGET_MS * expected_ticks))


def ticks_per_second(starts: NDArray[np.float64], window: tuple[float, float]) -> float:
    """Counts the parts of ticks at both edges, which matter when there are few."""
    first, last = np.interp(window, starts, np.arange(len(starts)))
    return float((last - first) / (window[1] - window[0]))


def drift(durations: NDArray[np.float64]) -> tuple[float, float]:
    """The means of the first and the second half."""
    half = max(1, len(durations) // 2)
    return float(durations[:half].mean()), float(durations[-half:].mean())
