"""Whether each load kept working through the window."""

import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.kinds.load.recipes.layout import Cell, Plot
from tickbench.kinds.load.recipes.model import LoadProof
from tickbench.kinds.load.recipes.works import AFTER, AT_UPKEEP, BEFORE
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import BOT_LOG, WINDOW, Batch, Evidence
from tickbench.trials.settings import Checks


class _Tally(NamedTuple):
    found: float
    expected: float
    slack: float = 0
    """What counting in whole items and packets may lose."""


class _Unread(Exception):
    pass


def check_loads(
    plots: Sequence[Plot], evidence: Evidence, checks: Checks, result: Assessment
) -> None:
    reader, shares = _Reader(evidence), []
    for plot in plots:
        if not plot.recipe.proofs:
            result.warnings.append(f"nothing proves that the load '{plot.name}' kept working")
        for proof in plot.recipe.proofs:
            try:
                tallies = list(reader.tallies(plot, proof))
            except _Unread as cause:
                result.problems.append(f"the load '{plot.name}' is unproven: {cause}")
                continue
            found, expected, slack = min(tallies, key=lambda t: t.found / (t.expected or 1))
            if expected <= slack:
                result.warnings.append(
                    f"the window is too short to prove the load '{plot.name}' by its {proof.counts}"
                )
                continue
            shares.append(min(1, found / expected))
            if found < (expected - slack) * (1 - checks.load_shortfall):
                result.note_unworked(
                    f"the load '{plot.name}' did not keep working: there were {found:,.0f} "
                    f"{proof.counts}, where {expected:,.0f} were due"
                )
    result.figures |= {"load_work": min(shares)} if shares else {}


class _Reader:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._window = evidence, evidence.spans[WINDOW]
        self._packets = defaultdict(list)
        for event in evidence.bot_events("time_packet"):
            self._packets[event["bot"]].append(event["time"])

    def tallies(self, plot: Plot, proof: LoadProof) -> Iterator[_Tally]:
        if proof.read == "blows":
            yield self._blows(plot, proof)
        elif proof.read == "gain":
            yield self._gain(plot, proof)
        else:
            for when in (BEFORE, AFTER) if proof.read == "level" else (AT_UPKEEP,):
                found, cells = self._reading(plot, proof, when)
                yield _Tally(found, sum(cell.expected(proof) for cell, _ in cells))

    def _gain(self, plot: Plot, proof: LoadProof) -> _Tally:
        (first, starts), (last, ends) = (self._reading(plot, proof, e) for e in (BEFORE, AFTER))
        # A region's time packets keep no step with another's, at which it was read.
        unsure = TICKS_PER_TIME_PACKET * self._evidence.server.has_regions
        expected = slack = 0.0
        for (cell, start), (_, end) in zip(starts, ends, strict=False):
            expected += cell.expected(proof) * self._ticks(cell, start, end)
            slack += 1 + cell.expected(proof) * unsure
        return _Tally(last - first, expected, slack)

    def _blows(self, plot: Plot, proof: LoadProof) -> _Tally:
        start, end = self._window
        statuses = self._evidence.bot_events("status")
        first = next((each for each in reversed(statuses) if each["time"] <= start), statuses[0])
        last = next((each for each in statuses if each["time"] >= end), statuses[-1])
        found = sum(
            max(0, last["blows"].get(bot, 0) - first["blows"].get(bot, 0))
            for cell in plot.cells
            for bot in cell.pen.bots
            if bot not in cell.pen.fighters
        )
        due = sum(cell.expected(proof) * self._ticks(cell, start, end) for cell in plot.cells)
        return _Tally(found, due, slack=len(plot.cells))

    def _reading(
        self, plot: Plot, proof: LoadProof, when: str
    ) -> tuple[int, list[tuple[Cell, float]]]:
        """The sum of the replies, and each cell that was asked, with the time."""
        purpose, (start, end) = plot.purpose(proof, when), self._window
        batches: list[Batch] = [
            batch
            for batch in self._evidence.batches
            if batch.purpose == purpose and (when != AT_UPKEEP or start <= batch.time <= end)
        ]
        by_command = {cell.placed(str(proof.command)): cell for cell in plot.cells}
        cells = [(by_command[each], batch.time) for batch in batches for each in batch.commands]
        replies = [reply for batch in batches for reply in batch.replies]
        numbers = self._evidence.dialect.counts(replies)
        if not cells or len(numbers) != len(cells):
            seen = f", and it began with '{replies[0]:.200}'" if replies else ""
            raise _Unread(f"{len(numbers)} of {len(cells)} readings {when} gave a number{seen}")
        return sum(numbers), cells

    def _ticks(self, cell: Cell, start: float, end: float) -> int:
        if not self._evidence.has(BOT_LOG):
            return len(self._evidence.traced("tick").within((start, end)).times)
        times = self._packets[cell.pen.leader]
        return TICKS_PER_TIME_PACKET * (bisect.bisect(times, end) - bisect.bisect(times, start))
