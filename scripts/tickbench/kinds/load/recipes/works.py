"""Builds the loads of a trial, keeps them going, and reads their proofs."""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.kinds.clock import TickClock
from tickbench.kinds.load.recipes.layout import Cell, Plot
from tickbench.kinds.load.recipes.packs import template_of
from tickbench.trials.session import Session

BEFORE, AFTER, AT_UPKEEP = "before", "after", "at upkeep"
_STACKS = ",".join(f'{{Slot:{slot}b,id:"minecraft:stone",count:64}}' for slot in range(27))
_CLEAR_OF_EDGES = 2
_FULL_TPS, _SPARE = 20, 1.5


def build_commands(plot: Plot) -> list[str]:
    recipe = plot.recipe
    placing = [f"place template {template_of(recipe)} ~ ~ ~"] if recipe.structure else []
    return [*placing, *(each.replace("{stacks}", f"[{_STACKS}]") for each in recipe.build)]


def populate_commands(plot: Plot, cell: Cell, chance: random.Random) -> list[str]:
    def across(side: int) -> str:
        edge = min(_CLEAR_OF_EDGES, side / 2)
        return f"~{chance.uniform(edge, side - edge):.2f}"

    width, _, depth = cell.size
    return [
        command.replace("{n}", str(unit)).replace("{spot}", f"{across(width)} ~1 {across(depth)}")
        for unit in cell.units
        for command in plot.recipe.populate
    ]


class Works:
    def __init__(self, session: Session, plots: Sequence[Plot], clock: TickClock) -> None:
        self._session, self._plots, self._clock = session, plots, clock
        self._leaders = {cell.pen.leader for plot in plots for cell in plot.cells}
        self._built = dict.fromkeys((plot.name for plot in plots), 0.0)
        self._kept_up: dict[str, dict[str, float]] = {plot.name: {} for plot in plots}
        self._upkeeps: Counter[str] = Counter()

    def build(self, seed: int) -> None:
        chance = random.Random(seed)
        for plot in self._plots:
            self._build(plot, chance)

    def keep_up(self) -> None:
        """Runs upkeep that is due by each pen's own ticks, so a slow server gets no more a tick."""
        for plot in (each for each in self._plots if each.recipe.upkeep):
            recipe, last = plot.recipe, self._kept_up[plot.name]
            due = {bot for bot in last if self._ticks(bot, last[bot]) >= recipe.upkeep_ticks}
            if not due:
                continue
            last |= dict.fromkeys(due, time.time())
            cells = [cell for cell in plot.cells if cell.pen.leader in due]
            self._read(plot, cells, "upkeep", AT_UPKEEP)
            self._run(f"{plot.name}, upkeep", cells, lambda _, own=recipe.upkeep: own)
            self._upkeeps[plot.name] += 1

    def get_ready(self, window_seconds: float, act: Callable[[], bool]) -> None:
        """Rebuilds loads that would run out, and lets them settle. `act` keeps all else going."""
        for plot in self._plots:
            age = max(self._ticks(bot, self._built[plot.name]) for bot in self._leaders)
            lasts = plot.recipe.lasts_ticks
            if lasts and age + _SPARE * _FULL_TPS * window_seconds > lasts:
                far = " ".join(f"~{side - 1}" for side in plot.cells[0].size)
                clearing = [f"fill ~ ~ ~ {far} minecraft:air"]
                self._run(plot.name, plot.cells, lambda _, own=clearing: own)
                self._build(plot, random.Random(0))
        # The first packet stands for no ticks.
        due = [(p.recipe.settle_ticks + 1, self._built[p.name]) for p in self._plots]
        self._session.wait(lambda: act() or all(self._have_passed(*each) for each in due))

    def read(self, when: str) -> None:
        if any(proof.read == "gain" for plot in self._plots for proof in plot.recipe.proofs):
            self._await_time_packet()
        for kind in ("gain", "level"):
            for plot in self._plots:
                self._read(plot, plot.sample, kind, when)

    def open_window(self) -> None:
        self._upkeeps.clear()

    @property
    def has_shown_all(self) -> bool:
        return all(self._upkeeps[plot.name] for plot in self._plots if plot.recipe.upkeep)

    def _build(self, plot: Plot, chance: random.Random) -> None:
        blocks = build_commands(plot)
        self._run(plot.name, plot.cells, lambda _: blocks)
        self._run(plot.name, plot.cells, lambda cell: populate_commands(plot, cell, chance))
        self._run(plot.name, plot.cells, lambda _: plot.recipe.upkeep)
        self._built[plot.name] = time.time()
        if plot.recipe.upkeep:
            self._await_time_packet()
            leaders = (cell.pen.leader for cell in plot.cells)
            self._kept_up[plot.name] = dict.fromkeys(leaders, time.time())

    def _await_time_packet(self) -> None:
        """Waits for a time packet. From just after one, the later ones count the ticks exactly."""
        since = time.time()
        self._session.wait(lambda: self._have_passed(1, since), self._session.limits.reply)

    def _read(self, plot: Plot, cells: list[Cell], kind: str, when: str) -> None:
        for proof in (each for each in plot.recipe.proofs if each.read == kind):
            self._run(plot.purpose(proof, when), cells, lambda _, own=proof: [str(own.command)])

    def _run(
        self, purpose: str, cells: Iterable[Cell], commands: Callable[..., Iterable[str]]
    ) -> None:
        by_leader = defaultdict(list)
        for cell in cells:
            for command in commands(cell):
                by_leader[cell.pen.leader].append(cell.placed(command))
        if by_leader:
            self._session.run_near(purpose, by_leader)

    def _ticks(self, leader: str, since: float) -> int:
        return TICKS_PER_TIME_PACKET * self._clock.packets_since(leader, since)

    def _have_passed(self, ticks: int, since: float) -> bool:
        present = filter(self._clock.is_present, self._leaders)
        return all(self._ticks(leader, since) >= ticks for leader in present)
