"""`tickbench calibrate`: a server against itself, to learn what this machine can resolve."""

import math
import sys
import time
from collections.abc import Iterator
from statistics import fmean
from typing import Annotated

import typer

from tickbench.analysis.cells import primary_metric
from tickbench.analysis.noise import Noise
from tickbench.analysis.pairing import Pair
from tickbench.analysis.reduce import reduce_attempt
from tickbench.base.errors import UserError, suggest
from tickbench.base.words import duration, number, plural, printable
from tickbench.commands.options import ConfigFiles, chosen_sources
from tickbench.commands.own_load import LOAD, load_for
from tickbench.kinds.registry import kind_of, params_of
from tickbench.kinds.study import Study
from tickbench.planning.plan import Plan
from tickbench.planning.planner import make_plan
from tickbench.planning.prerequisites import needed_for
from tickbench.planning.runs import Run
from tickbench.planning.servers import read_servers
from tickbench.planning.sources import Sources
from tickbench.statistics.ratio import MIN_TRIALS, paired_ratio
from tickbench.system.exclusive import machine_lock
from tickbench.system.host import this_host
from tickbench.trials.assessment import Metric
from tickbench.trials.trial import Trial
from tickbench.workflow.interrupts import interrupt_only_once
from tickbench.workflow.rounds import attempts_of_round

_MINUTES_ASKED_ABOUT = (5, 15, 60)


def calibrate(
    server: Annotated[
        str | None, typer.Argument(help="A server of the config. By default, its first baseline.")
    ] = None,
    minutes: Annotated[
        float,
        typer.Option(min=0, max=1440, help="How long to measure. It takes three rounds at least."),
    ] = 5,
    configfile: ConfigFiles = None,
) -> None:
    """Run a server against itself, and say what this machine can resolve, and what disturbs it."""
    plan = _plan_against_itself(chosen_sources(configfile), server)
    study = Study(plan.experiments[0], plan.servers, plan.checks, [])
    for warning in plan.warnings():
        print(f"Warning: {warning}")
    interrupt_only_once()
    with machine_lock():
        for needed in needed_for(plan, _round(study, 1)).values():
            needed.install()
        pairs = list(_measure(plan, study, minutes))
    print(printable("\n".join(_report(study, Noise(pairs, primary_metric(study).column)))))


def _plan_against_itself(sources: Sources, name: str | None) -> Plan:
    """A plan that runs one server against itself, under its first load in the config."""
    experiments, document = make_plan(sources).experiments, sources.read()
    servers = read_servers(document)
    loads = [each for each in experiments if each.kind == LOAD]
    name = name or next((each.baseline for each in loads + experiments), "")
    if name not in servers:
        raise UserError(f"This config has no server '{name}'. {suggest(name, servers)}")
    entry: dict[str, object] = {
        "name": "calibrate",
        "kind": LOAD,
        "servers": [name],
        "repeats": "auto",
    }
    entry |= load_for(name, experiments, document)
    overrides = sources.overrides | {
        "experiments": [entry | {"noise_floor": True, "long_run_seconds": 0}]
    }
    plan = make_plan(Sources(files=sources.files, overrides=overrides), for_real=True)
    if not plan.experiments:
        raise UserError(f"{plan.left_out[0]}.")
    return plan


def _round(study: Study, repeat: int) -> list[Trial]:
    (config,) = study.experiment.configs
    return [study.trial(server, config, repeat) for server in study.experiment.servers]


def _measure(plan: Plan, study: Study, minutes: float) -> Iterator[Pair]:
    run, start, done, metric = Run(plan=plan), time.monotonic(), 0, primary_metric(study)
    while done < MIN_TRIALS or (time.monotonic() - start) * (1 + 1 / done) < 60 * minutes:
        done += 1
        print(f"Round {done}", file=sys.stderr)
        trials = _round(study, done)
        attempts = zip(trials, attempts_of_round(run, trials), strict=True)
        outcomes = [reduce_attempt(trial, attempt, plan.checks) for trial, attempt in attempts]
        for each in outcomes:
            if each.status != "ok" or not each.assessment.figures.get(metric.column):
                why = each.reason or f"it has no {metric.name}"
                raise UserError(f"{each.attempt.folder.as_posix()} cannot be used: {why}.")
        yield Pair(*outcomes)


def _report(study: Study, noise: Noise) -> Iterator[str]:
    experiment, metric, first = study.experiment, primary_metric(study), noise.pairs[0].own
    yield f"{experiment.baseline} against itself, on {this_host()}."
    load = kind_of(experiment).presentation.describe(params_of(first.trial))
    yield f"The load: {load}. {study.caveat}".strip()
    if reason := first.attempt.record and first.attempt.record.no_turns_because:
        yield f"They ran one after the other, which is noisier than turns: {reason}."
    values = noise.figures(metric.column)
    low, high = paired_ratio(values[::2], values[1::2]).interval or (0, math.inf)
    yield (
        f"{plural(len(noise.pairs), 'round')} of {duration(noise.seconds_a_round)} put the ratio "
        f"of its {metric.name} between {number(low)} and {number(high)}, where the truth is 1."
    )
    yield "\nWith 'repeats: auto', four runs in five would find"
    for minutes in _MINUTES_ASKED_ABOUT:
        rounds, share = noise.resolved_in(minutes)
        found = f"a difference of {share:.1%}" if share is not None else "nothing"
        yield f"  in {minutes:2} minutes, {found} ({plural(rounds, 'round')})"
    doubt = 1 / math.sqrt(2 * (len(noise.pairs) - 1))
    yield f"These are themselves uncertain by about {doubt:.0%} of their size."
    yield "\nWhat disturbs it"
    yield from (f"  {line}" for line in _disturbances(noise, metric))


def _disturbances(noise: Noise, metric: Metric) -> Iterator[str]:
    whole, window = noise.of_the_ratio, noise.of_the_window
    yield (
        f"The machine: the {metric.name} moves by {noise.of_the_machine:.1%} from round to round, "
        "for both sides alike. Pairing takes that out."
    )
    yield f"What is left: the ratio scatters by {whole:.1%} a round."
    if (
        window is not None
        and metric.column == kind_of(noise.pairs[0].own.trial.experiment).measurement.primary.column
    ):
        process = math.sqrt(whole**2 - window**2)
        yield f"  {window:.1%} comes and goes in a window; a longer 'window_seconds' lessens it."
        yield f"  {process:.1%} stays with each pair of processes; only more rounds lessen it."
    speeds = noise.figures("core_speed")
    yield f"A core's speed: in the worst window, {min(speeds) / max(speeds):.0%} of the best."
    for who, column in (("Other programs", "foreign_cores"), ("Steal time", "steal_cores")):
        cores = noise.figures(column)
        yield f"{who}: {fmean(cores):.2f} cores on average, and {max(cores):.2f} at most."
    outcomes = (each for pair in noise.pairs for each in (pair.own, pair.baseline))
    warnings = [warning for each in outcomes for warning in each.assessment.warnings]
    if warnings:
        yield f"{plural(len(warnings), 'warning')}, such as: {warnings[0]}."
