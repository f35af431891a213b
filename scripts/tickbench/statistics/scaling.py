"""Amdahl's law, fitted to speed-ups."""

from collections.abc import Sequence

import numpy as np

MIN_POINTS = 3  # two would fit anything


def serial_share(cores: Sequence[int], speeds: Sequence[float]) -> float | None:
    """The share of one core's time that more cores do not shorten."""
    if len(set(cores)) < MIN_POINTS:
        return None
    times = 1 / np.asarray(speeds)
    # Weighted, since errors are a share of each time.
    parallel, serial = np.polyfit(1 / np.asarray(cores), times, 1, w=1 / times)
    return float(np.clip(serial / (serial + parallel), 0, 1))
