"""What the probes that go with each trial say of the machine, across trials."""

from collections import defaultdict
from dataclasses import replace
from statistics import median

from tickbench.trials.outcome import Outcome
from tickbench.trials.settings import Checks

_SAME_SPEED_WITHIN = 0.02
_SLOW_BELOW = 0.7


def was_the_same_machine(one: Outcome, other: Outcome, checks: Checks) -> bool:
    """Whether the cores were equally fast in both windows, and no other program wanted them."""
    both = one.assessment.figures, other.assessment.figures
    if not all("core_speed" in each for each in both):
        return False
    slow, fast = sorted(each["core_speed"] for each in both)
    return fast <= slow * (1 + _SAME_SPEED_WITHIN) and all(
        each.get("foreign_cores", 0) <= checks.foreign_cores
        and each.get("steal_cores", 0) <= checks.steal_cores
        for each in both
    )


def with_slow_spells_marked(outcomes: list[Outcome]) -> list[Outcome]:
    """Warns of each trial whose machine was far slower than in the others of its cell."""
    speeds = defaultdict(list)
    for each in outcomes:
        if "core_speed" in each.assessment.figures:
            speeds[each.trial.cell, each.host].append(each.assessment.figures["core_speed"])
    # The faster half, so that one slow trial of two still shows.
    usual = {key: median(sorted(found)[len(found) // 2 :]) for key, found in speeds.items()}

    def marked(outcome: Outcome) -> Outcome:
        speed = outcome.assessment.figures.get("core_speed")
        if not speed or (share := speed / usual[outcome.trial.cell, outcome.host]) >= _SLOW_BELOW:
            return outcome
        warning = f"the machine was slow: a core ran at {share:.0%} of its speed in other repeats"
        warnings = [*outcome.assessment.warnings, warning]
        return replace(
            outcome, assessment=outcome.assessment.model_copy(update={"warnings": warnings})
        )

    return [marked(each) for each in outcomes]
