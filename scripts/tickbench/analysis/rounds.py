"""`repeats: auto`: rounds until every verdict and its size are settled, or the time is spent."""

import math
from collections.abc import Iterator

from tickbench.analysis.cells import Cell
from tickbench.analysis.comparison import compare_cells
from tickbench.kinds.study import Study, seconds_spent
from tickbench.planning.plan import rotated
from tickbench.statistics.ratio import MIN_TRIALS
from tickbench.statistics.sequential import MAX_ROUNDS
from tickbench.trials.outcome import Outcome
from tickbench.trials.trial import LONG_RUN, Trial

# The rounds also give the scatter that a long run's interval rests on.
_ROUNDS_PER_LONG_RUN = 6


def next_rounds(study: Study) -> Iterator[Trial]:
    """Replays the rounds so far, so that each server leaves where it settled, and adds one.

    Each server's first long run comes before them, and is not counted against `minutes`.
    """
    experiment = study.experiment
    cells = {
        config: {server: Cell(experiment, config, server, "", []) for server in experiment.servers}
        for config in experiment.configs
    }
    running = dict.fromkeys(experiment.configs, experiment.servers)
    left, last_long_runs, long_runs, rounds = 60 * (experiment.minutes or math.inf), 0.0, 0, 0
    is_long = bool(experiment.long_run)
    while running and rounds < MAX_ROUNDS:
        long_runs, rounds = long_runs + is_long, rounds + (not is_long)
        repeat = long_runs if is_long else rounds
        trials = [
            study.trial(server, config + LONG_RUN * is_long, repeat)
            for config, servers in running.items()
            for server in rotated(servers, repeat)
        ]
        yield from trials
        outcomes: list[Outcome] = [*filter(None, map(study.outcome_of, trials))]
        if len(outcomes) < len(trials):
            return
        for outcome in outcomes:
            cell = cells[outcome.trial.config.removesuffix(LONG_RUN)][outcome.trial.server.name]
            (cell.long_runs if is_long else cell.outcomes).append(outcome)
        seconds = seconds_spent(outcomes)
        left -= seconds if rounds else 0
        if is_long:
            is_long, last_long_runs = False, seconds
            if not rounds:
                continue
        elif seconds > left:
            return
        running = {
            config: still
            for config, servers in running.items()
            if (still := _still_running(study, {s: cells[config][s] for s in servers}, rounds))
        }
        may_be_long = 0 < last_long_runs <= left and rounds >= _ROUNDS_PER_LONG_RUN * long_runs
        is_long = may_be_long and any(
            _need_long_runs(study, cells[c], s) for c, s in running.items()
        )


def _need_long_runs(study: Study, cells: dict[str, Cell], running: list[str]) -> bool:
    baseline = cells[study.experiment.baseline]
    others = (cells[name] for name in running if cells[name] is not baseline)
    estimates = (compare_cells(study, cell, baseline).sample.estimate() for cell in others)
    return any(each and each.needs_long_runs for each in estimates)


def _still_running(study: Study, cells: dict[str, Cell], rounds: int) -> list[str]:
    experiment, candidates = study.experiment, study.candidates
    unsettled = {
        server
        for server in cells.keys() & candidates
        if _needs_more(study, cells[server], cells[experiment.baseline], rounds)
    }
    if unsettled == {experiment.twin} and len(candidates) > 1:
        unsettled.clear()  # the noise floor only goes along with the others
    kept = unsettled | {experiment.baseline} if unsettled else set()
    if rounds < MIN_TRIALS:
        kept |= cells.keys() - candidates  # they have no verdict to settle
    return [server for server in cells if server in kept]


def _needs_more(study: Study, cell: Cell, baseline: Cell, rounds: int) -> bool:
    comparison = compare_cells(study, cell, baseline)
    if comparison.verdict in ("better", "worse"):
        return not comparison.ratio.is_sized and _is_working(cell, baseline)
    if comparison.verdict != "inconclusive":
        return False
    is_hopeless = comparison.objection and not comparison.sample.unfair_rounds
    return rounds < MIN_TRIALS or (not is_hopeless and _is_working(cell, baseline))


def _is_working(*cells: Cell) -> bool:
    """Whether both sides had a valid trial lately. If not, more rounds would not help."""
    return all(any(o.status == "ok" for o in cell.outcomes[-MIN_TRIALS:]) for cell in cells)
