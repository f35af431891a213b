"""Timing that alternates the back ends and checks their results."""

import random
import sys
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.gpu import Device

Result = NDArray[Any]
Record = dict[str, Any]

FEWEST_ROUNDS = 5
MOST_ROUNDS = 41
# Short calls are repeated within a turn. The study also timed calls back to back, and a lone one
# would mostly measure what the previous back end had left in the caches.
CALLS_PER_TURN = 5
TURN_SECONDS = 0.03


class WrongResultError(Exception):
    pass


class Contender(NamedTuple):
    run: Callable[[], Result]
    # The result's error; it must stay within the tolerance, and NaN does not.
    error: Callable[[Result], float]
    tolerance: float
    gpu: Device | None = None
    # Untimed, after each call and its check.
    reset: Callable[[], None] = lambda: None


Heat = Mapping[str, Contender]
"""All contenders, on one input."""


def race(case: str, heats: Iterator[Heat], seconds: float) -> dict[str, Record]:
    """Times the contenders by turns. Returns each one's times in ms and its worst error.

    Each call has a heat of its own, since a CPU learns the branches of an input that comes again.
    """
    contenders = next(heats)
    times: dict[str, list[float]] = {name: [] for name in contenders}
    kernel_times: dict[str, list[float]] = {name: [] for name in contenders}
    errors = dict.fromkeys(contenders, 0.0)

    def check(name: str, contender: Contender, result: Result) -> None:
        error, tolerance = contender.error(result), contender.tolerance
        if not error <= tolerance:
            raise WrongResultError(f"{case}: {name} is off by {error:g}; allowed is {tolerance:g}")
        errors[name] = max(errors[name], error)

    for name, contender in contenders.items():
        check(name, contender, contender.run())  # Also compiles and warms up.
        contender.reset()

    order, shuffler = list(contenders), random.Random(case)
    deadline = perf_counter() + seconds
    for round_ in range(MOST_ROUNDS):
        if round_ >= FEWEST_ROUNDS and perf_counter() > deadline:
            break
        shuffler.shuffle(order)
        fresh = [*islice(heats, CALLS_PER_TURN)]
        for name in order:
            spent = 0.0
            for run, _, _, _, reset in (heat[name] for heat in fresh):
                start = perf_counter()
                result = run()
                took = perf_counter() - start
                times[name].append(took * 1e3)
                if not spent:  # All share the first heat, so a round needs one reference.
                    check(name, fresh[0][name], result)
                reset()
                if (spent := spent + took) > TURN_SECONDS:
                    break
            if gpu := contenders[name].gpu:  # Apart, as the device's events would slow the others.
                with gpu.stopwatch() as readings:
                    run()
                kernel_times[name] += readings

    records = {name: {**_summarise(times[name]), "error": errors[name]} for name in contenders}
    for name, readings in kernel_times.items():
        if readings:
            records[name]["kernel_only_ms"] = float(np.median(readings))
    medians = (f"{name} {record['median_ms']:.3g}" for name, record in records.items())
    print(f"{case}: {', '.join(medians)} ms", file=sys.stderr)
    return records


def race_beside(
    case: str,
    heats: Iterator[tuple[Heat, Heat]],
    limits: Mapping[str, Callable[[], Any]],
    seconds: float,
) -> dict[str, Record]:
    """Races backends, peers and limits together, and returns the records in those three groups."""
    unchecked = {name: Contender(run, lambda _: 0, 0) for name, run in limits.items()}
    first = next(heats)
    everyone = ({**ours, **peers, **unchecked} for ours, peers in chain([first], heats))
    records = race(case, everyone, seconds)
    groups = zip(("backends", "peers", "limits"), (*first, limits), strict=True)
    return {group: {name: records[name] for name in names} for group, names in groups}


def _summarise(times: list[float]) -> Record:
    low, median, high = np.percentile(times, [25, 50, 75]).tolist()
    return {"median_ms": median, "q1_ms": low, "q3_ms": high, "ms": np.round(times, 6).tolist()}
