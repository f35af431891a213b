"""What single precision does to the result."""

from typing import NamedTuple

import numpy as np

from kernels.push.reference import PairSum, Reals


class PrecisionLoss(NamedTuple):
    worst_error: float
    mobs_gaining: int  # Those pushed by a mob that does not push them in double precision.
    mobs_losing: int
    mobs_affected: int


def relative_error(changes: Reals, exact: Reals) -> float:
    """The study's measure: the largest difference over the largest exact component."""
    return float(np.abs(changes - exact).max() / (np.abs(exact).max() or 1.0))


def precision_loss(single: PairSum, double: PairSum) -> PrecisionLoss:
    def mobs_only_in(ours: PairSum, theirs: PairSum) -> set[int]:
        pairs = np.setdiff1d(ours.pushing, theirs.pushing, assume_unique=True)
        return set(np.concatenate(np.divmod(pairs, len(double.changes))).tolist())

    gaining, losing = mobs_only_in(single, double), mobs_only_in(double, single)
    error = relative_error(single.changes, double.changes)
    return PrecisionLoss(error, len(gaining), len(losing), len(gaining | losing))
