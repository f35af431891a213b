"""The summary's section on a soak: who freezes the server, how it ages, and its timeline."""

from collections.abc import Iterator, Sequence

import numpy as np

from tickbench.base.errors import UserError
from tickbench.base.words import duration, number, plural
from tickbench.kinds.checks import foreign_cores
from tickbench.kinds.section import Drawing, Heading, Section, Table, Text, aside, spaced, strong
from tickbench.kinds.slow_ticks import SlowTicks
from tickbench.kinds.soak.culprits import Culprits
from tickbench.kinds.soak.timeline import timeline_of
from tickbench.kinds.study import Study
from tickbench.profiling.rules import Profiling
from tickbench.profiling.stalls import Group, Stall, span_in_words
from tickbench.trials.evidence import WINDOW
from tickbench.trials.settings import Checks

_LEAST_GROWTH_MS = 1
_SHARED_CORE = 2.0
_GROUPS_LISTED = 20


def soak_section(study: Study) -> Section:
    experiment, section = study.experiment, Section(f"{study.experiment.name} (soak)")
    many_hosts, soaks = len(study.by_host()) > 1, list[SlowTicks]()
    for outcome in study.valid:
        trial = outcome.trial
        repeat = f"repeat {trial.repeat}" * (experiment.repeats > 1)
        host = f"host {outcome.host}" * many_hosts
        parts = [
            experiment.name,
            trial.server.name,
            experiment.describe(trial.config),
            repeat,
            host,
        ]
        where = ", ".join(filter(None, parts))
        try:
            soaks.append(soak := SlowTicks(outcome, Profiling()))
        except UserError:
            continue  # the profile's section says why
        culprits = Culprits(soak)
        groups, is_well = culprits.groups, not any(each.is_notable for each in culprits.groups)
        said = [*culprits.sentences(), _all_well(soak) * is_well, _ageing(soak, study.checks)]
        caveat = aside(trial.server.type.caveat)
        section.findings.append(spaced(strong(f"{where}:"), *said, caveat))
        name = f"{experiment.name}.soak-{len(soaks)}"
        section.overview += [culprits.chart(f"{name}-costs", where)] if len(soaks) == 1 else []
        svg = timeline_of(soak, name)
        section.blocks += [Heading(where), Drawing(name, f"{where}: every tick", svg)]
        section.blocks += [_table(groups)] if groups else []
    section.findings += _comparisons(study, soaks)
    section.blocks += [aside(study.caveat) if soaks else "No trial of it is valid."]
    return section


def _minutes(soak: SlowTicks) -> float:
    return soak.outcome.assessment.figures["window_s"] / 60


def _all_well(soak: SlowTicks) -> str:
    figures = soak.outcome.assessment.figures
    return (
        f"It did not freeze in {duration(figures['window_s'])}: its mean tick took "
        f"{number(figures['mspt_mean'])} ms, and its longest {span_in_words(figures['mspt_max'])}."
    )


def _ageing(soak: SlowTicks, checks: Checks) -> str:
    if len(usual := soak.parts.usual) < 3:
        return ""
    first, last = usual[0], usual[-1]
    if (gain := last.ms - first.ms) < max(_LEAST_GROWTH_MS, checks.drift * first.ms):
        return f"Its usual tick did not grow ({number(first.ms)} ms, then {number(last.ms)})."
    if last.ms < (1 + checks.drift) * first.ms * _slowing_of_the_machine(soak, checks):
        return (
            f"Its usual tick went from {number(first.ms)} to {number(last.ms)} ms, which is no "
            "sign of ageing: the machine itself got slower or busier meanwhile."
        )
    culprit, ms = soak.causes.growth() or ("", 0)
    where = f"{number(ms)} ms of that in {culprit}" if ms > gain / 2 else "spread over all its work"
    return (
        f"Its usual tick grew from {number(first.ms)} to {number(last.ms)} ms, or by "
        f"{number(60 * gain / (last.at_s - first.at_s))} ms a minute, {where}."
    )


def _slowing_of_the_machine(soak: SlowTicks, checks: Checks) -> float:
    """By what factor the machine alone may have lengthened a tick, from first third to last."""
    evidence = soak.evidence
    edges = np.linspace(*evidence.spans[WINDOW], 4)
    thirds = [(edges[0], edges[1]), (edges[2], edges[3])]
    early, late = (foreign_cores(evidence, third) for third in thirds)
    factor = _SHARED_CORE if late > early + checks.foreign_cores else 1.0
    speeds = [evidence.sampled("core_speed").within(third).values for third in thirds]
    if all(map(len, speeds)):
        factor *= max(1, speeds[0].mean() / speeds[1].mean())
    return factor


def _table(groups: Sequence[Group]) -> Table:
    rows = [
        [
            *(group.culprit, group.worst.cause, len(group.stalls), group.rhythm),
            *map(span_in_words, (group.worst.ms, group.lost_ms)),
            group.worst.frame or "",
        ]
        for group in groups[:_GROUPS_LISTED]
    ]
    return Table(["who", "cause", "slow ticks", "when", "worst", "time lost", "frame"], rows)


def _comparisons(study: Study, soaks: list[SlowTicks]) -> Iterator[Text]:
    """Sets each server's own freezes beside the baseline's, on one host and under one config."""
    experiment = study.experiment
    places = dict.fromkeys((soak.outcome.host, soak.outcome.trial.config) for soak in soaks)
    for host, config in places:
        here = [s for s in soaks if (s.outcome.host, s.outcome.trial.config) == (host, config)]
        sides = {
            name: _how_often(own)
            for name in experiment.servers
            if (own := [soak for soak in here if soak.outcome.trial.server.name == name])
        }
        if len(sides) > 1:
            where = ", ".join(filter(None, [experiment.name, experiment.describe(config)]))
            said = "; ".join(f"{name} {words}" for name, words in sides.items())
            yield spaced(strong(f"{where}, compared:"), f"{said}.")


def _how_often(soaks: list[SlowTicks]) -> str:
    stalls: list[Stall] = [s for soak in soaks for s in soak.stalls if s.cause != "machine"]
    minutes = sum(map(_minutes, soaks))
    if not stalls:
        return f"had no slow tick in {duration(60 * minutes)}"
    lost = sum(stall.lost_ms or 0 for stall in stalls) / minutes
    worst = span_in_words(max(stall.ms for stall in stalls))
    return (
        f"had {plural(len(stalls), 'slow tick')} in {duration(60 * minutes)}, of up to "
        f"{worst}, and lost {span_in_words(lost)} a minute"
    )
