"""How many ticks each scenario took, and whether two servers' trials agree."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.kinds import checks as common
from tickbench.kinds.behaviour.params import BehaviourParams, Scenario
from tickbench.kinds.behaviour.procedure import (
    AFTER,
    BEFORE,
    PLAY,
    READY,
    TRIGGER,
    bot_of,
    has_come_true,
    purpose_of,
    view_for,
)
from tickbench.kinds.terrain import check_terrain
from tickbench.trials.assessment import Assessment, Figures
from tickbench.trials.evidence import Evidence
from tickbench.trials.settings import Checks


def assess(params: BehaviourParams, evidence: Evidence, checks: Checks) -> Assessment:
    """A trial's figures. A scenario that is not met has none, and the trial stays valid."""
    result = Assessment()
    common.check_commands(evidence, result)
    common.check_bots(evidence, evidence.spans[PLAY], checks, result)
    bots = [*map(bot_of, range(len(params.scenarios)))]
    check_terrain(evidence, evidence.spans[PLAY], bots, view_for(params), result)
    if result.problems:
        return result
    for index, scenario in enumerate(params.scenarios):
        _time_scenario(scenario, bot_of(index), evidence, result)
    met = list(result.figures.values())
    result.figures |= {"scenarios_run": len(params.scenarios), "scenarios_met": len(met)}
    result.figures |= {"ticks_mean": fmean(met)} if met else {}
    return result


def _time_scenario(scenario: Scenario, bot: str, evidence: Evidence, result: Assessment) -> None:
    def answers(*steps: str) -> list[tuple[float, bool | None]]:
        purposes = {purpose_of(scenario, step) for step in steps}
        batches = (batch for batch in evidence.batches if batch.purpose in purposes)
        return [(batch.time, evidence.dialect.condition_held(batch.replies)) for batch in batches]

    every, timed = answers(READY, BEFORE, TRIGGER, AFTER), answers(TRIGGER, AFTER)
    watched = [held for _, held in answers(BEFORE, TRIGGER, AFTER)]
    if not every or any(held is None for _, held in every):
        result.problems.append(f"{scenario.name}: the server did not say whether a condition held")
    elif not timed:
        result.warnings.append(f"{scenario.name}: its 'ready' condition never held")
    elif all(watched):
        result.warnings.append(f"{scenario.name}: its condition held all along, so shows nothing")
    elif not has_come_true(watched):
        result.warnings.append(f"{scenario.name}: its condition did not come true")
    else:
        packets = [
            each["time"] for each in evidence.bot_events("time_packet") if each["bot"] == bot
        ]
        ticks = TICKS_PER_TIME_PACKET * np.arange(len(packets))
        start, end = np.interp([timed[0][0], timed[-1][0]], packets, ticks)
        result.figures[scenario.column] = round(end - start)


def objection(params: BehaviourParams, own: list[Figures], baseline: list[Figures]) -> str | None:
    def objections(scenario: Scenario) -> Iterator[str]:
        ticks, expected = _ticks(scenario, own), _ticks(scenario, baseline)
        if ticks and len(ticks) == len(own) and not expected:
            yield f"it met {scenario.name}, which the baseline never did"
        if len(expected) < len(baseline):
            return
        usual = f"the baseline took at most {max(expected):,.0f}"
        if missed := len(own) - len(ticks):
            yield (
                f"it did not meet {scenario.name} within {params.within_ticks:,} ticks in "
                f"{missed} of {len(own)} trials, where {usual}"
            )
        elif min(ticks) > max(expected) + params.slower_by_ticks:
            yield f"{scenario.name} took it at least {min(ticks):,.0f} ticks, where {usual}"

    return "; ".join(each for one in params.scenarios for each in objections(one)) or None


def doubt(params: BehaviourParams, baseline: list[Figures]) -> str | None:
    """A doubt, if the baseline missed a scenario: two servers that both do nothing agree."""
    missed = [each.name for each in params.scenarios if len(_ticks(each, baseline)) < len(baseline)]
    return f"the baseline itself did not always meet {', '.join(missed)}" if missed else None


def _ticks(scenario: Scenario, trials: list[Figures]) -> list[float]:
    return [figures[scenario.column] for figures in trials if scenario.column in figures]
