"""`repeats: auto`: rounds until every verdict is settled, or the time is spent."""

import math
from collections.abc import Iterator

from tickbench.analysis.cells import Cell, candidates_of
from tickbench.analysis.comparison import compare_cells
from tickbench.kinds.study import Study, seconds_spent
from tickbench.planning.plan import rotated
from tickbench.statistics.ratio import MIN_TRIALS
from tickbench.statistics.sequential import MAX_ROUNDS
from tickbench.trials.outcome import Outcome
from tickbench.trials.trial import Trial


def next_rounds(study: Study) -> Iterator[Trial]:
    """Replays the rounds so far, so that each server leaves where it settled, and adds one."""
    experiment, spent = study.experiment, 0.0
    cells = {
        config: {server: Cell(experiment, config, server, "", []) for server in experiment.servers}
        for config in experiment.configs
    }
    running = dict.fromkeys(experiment.configs, experiment.servers)
    for repeat in range(1, MAX_ROUNDS + 1):
        trials = [
            study.trial(server, config, repeat)
            for config, servers in running.items()
            for server in rotated(servers, repeat)
        ]
        yield from trials
        outcomes: list[Outcome] = [*filter(None, map(study.outcome_of, trials))]
        if not trials or len(outcomes) < len(trials):
            return
        for outcome in outcomes:
            cells[outcome.trial.config][outcome.trial.server.name].outcomes.append(outcome)
        spent += (last_round := seconds_spent(outcomes))
        if spent + last_round > 60 * (experiment.minutes or math.inf):
            return
        running = {
            config: still
            for config, servers in running.items()
            if (still := _still_running(study, {s: cells[config][s] for s in servers}, repeat))
        }


def _still_running(study: Study, cells: dict[str, Cell], rounds: int) -> list[str]:
    experiment, candidates = study.experiment, candidates_of(study)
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
    if comparison.verdict != "inconclusive":
        return False
    is_hopeless = comparison.objection and not comparison.sample.unfair_rounds
    return rounds < MIN_TRIALS or (not is_hopeless and _is_working(cell, baseline))


def _is_working(*cells: Cell) -> bool:
    """More rounds would not help a server whose last ones all failed, or were invalid."""
    return all(any(o.status == "ok" for o in cell.outcomes[-MIN_TRIALS:]) for cell in cells)
