"""The steps of a `load` trial."""

import functools
import math
import time
from collections import Counter

from tickbench.base.errors import AttemptFailed
from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.kinds.clock import TickClock
from tickbench.kinds.load.groups import lay_out, plots_over
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.load.players import Players
from tickbench.kinds.load.recipes.packs import add_packs
from tickbench.kinds.load.recipes.works import AFTER, BEFORE, Works
from tickbench.kinds.load.staging import (
    at_centre,
    keep_loaded,
    place,
    populate,
    processes_for,
    set_rules,
    usher,
)
from tickbench.kinds.pens import OVERWORLD, Group
from tickbench.kinds.terrain import Terrain
from tickbench.servers.platforms import SAMPLE_MS, SLOW_SAMPLE_MS, Setup
from tickbench.statistics.ticks import has_settled
from tickbench.trials.evidence import FORCE_LOAD, WINDOW
from tickbench.trials.memory import runtime_source_of
from tickbench.trials.memory.dumps import Dumps
from tickbench.trials.session import Session, TurnedAway

WARM_UP = "warm-up"
COUNT_BEFORE, COUNT_AFTER = "count before", "count after"
REPEATED, SPRINT = "repeat_commands", "sprint"
WARM_UP_COSTS = "warmup.csv"
STRETCH_TICKS = 100

_LONG_WINDOW_SECONDS = 120
_SECONDS_PER_REPORT = 5  # the shortest span that servers report on
_SECONDS_FOR_LAST_ANSWERS = 5
_SECONDS_AFTER_A_DUMP, _LEAST_SECONDS_OF_ROUNDS = 2, 20


def run_load(params: LoadParams, session: Session, dumps: Dumps | None = None) -> None:
    """With `dumps`, it takes the three from which leaks are told."""
    groups = lay_out(params)
    bots = [bot for group in groups for bot in group.bots]
    simulation = params.simulation_distance or params.view_distance
    is_long = params.window_seconds >= _LONG_WINDOW_SECONDS
    session.start_server(
        {
            "level-seed": params.seed,
            "max-players": len(bots) + 1,
            "difficulty": params.difficulty_in_effect,
            "view-distance": params.view_distance,
            "simulation-distance": simulation,
        },
        setup=Setup(
            profiled=bool(params.profile),
            sample_ms=SLOW_SAMPLE_MS if is_long else SAMPLE_MS,
            touches_heap=params.warmup == "settled" and not params.age_seconds,
        ),
        cores=params.cores,
        add_to_world=functools.partial(add_packs, params.recipes.values()),
    )
    started = session.clock()
    terrain = _bring_bots(session, groups, params) if params.has_bots else None
    if not terrain:
        with session.phase(FORCE_LOAD):
            set_rules(session, groups, params)
            keep_loaded(session, groups, simulation)
    clock = TickClock(session, groups, params.has_bots)
    works = Works(session, plots_over(groups, params), clock)
    if session.server.has_console:
        with session.phase("summon"):
            populate(session, groups, params)
            works.build(params.seed)

    crowd = _Crowd(session, groups, params, works, clock)
    stay = "exploring" not in params.roles
    dialect = session.server.dialect
    counts = {
        each.leader: [each.within(each.count_command(params.mob, dialect))] if stay else []
        for each in groups
    }
    for group in (each for each in groups if each.dimension != OVERWORLD):
        counts[group.leader].append(group.within(dialect.marker_command))  # for its difficulty
    with session.phase(WARM_UP, math.inf):
        if params.warmup == "settled":
            crowd.warm_up_until_settled()
        else:
            crowd.warm_up()
        if params.age_seconds:
            is_old = started + params.age_seconds
            session.wait(lambda: crowd.act() or session.clock() >= is_old)
        if (
            terrain and stay and session.server.has_console
        ):  # Other bots roam, and ask for ever more.
            terrain.await_rest(crowd.act)
        if params.loads:
            works.get_ready(params.window_seconds, crowd.act)
        session.all_agree(True)
    if dumps and dumps.are_possible:
        with session.phase("first census"):
            dumps.take()
            session.wait(crowd.act, _SECONDS_AFTER_A_DUMP)
    with session.phase(COUNT_BEFORE):
        session.run_near(COUNT_BEFORE, {bots[0]: []} if dialect.counting_kills else counts)
        works.read(BEFORE)
    # It caps itself, and reaching the cap is no failure.
    with session.taking_turns(), session.phase(WINDOW, math.inf):
        crowd.measure()
    with session.phase(COUNT_AFTER):
        works.read(AFTER)
        if params.collect:
            runtime_source_of(session.server).collect(session)
        if dialect.counting_kills:
            session.ask_for_report()  # while the mobs are still there
        session.run_near(COUNT_AFTER, counts)
        if not dialect.counting_kills:
            session.ask_for_report()
        if params.has_bots:
            session.wait(lambda: not session.swarm.unanswered, _SECONDS_FOR_LAST_ANSWERS)
    if dumps and dumps.are_possible:
        seconds = max(_LEAST_SECONDS_OF_ROUNDS, params.window_seconds / 10)
        with session.phase("rounds of joins", session.limits.phase + seconds):
            dumps.take()
            if crowd.players:
                crowd.players.hurry()
            session.wait(crowd.act, seconds)
            dumps.take()
    session.stop_server()


def _bring_bots(session: Session, groups: list[Group], params: LoadParams) -> Terrain:
    bots = [bot for group in groups for bot in group.bots]
    with session.phase("join"):
        set_rules(session, groups, params)
        try:
            session.join(
                bots,
                params.view_distance,
                params.bots_client,
                overhear=False,
                processes=params.bot_processes or processes_for(len(bots), params),
                machine=params.bots_on,
                on_arrival=usher(session, groups),
            )
        except TurnedAway as failure:
            advice = "If it turns every plain client away, set 'client: none'"
            raise AttemptFailed(f"{str(failure).rstrip('.')}. {advice}") from None
    if session.server.has_console:
        with session.phase("place"):
            place(session, groups, bots)
    simulation = params.simulation_distance or params.view_distance
    terrain = Terrain(session, groups, params.view_distance, simulation)
    terrain.await_views()
    return terrain


class _Crowd:
    """Keeps the bots busy while ticks pass."""

    def __init__(
        self,
        session: Session,
        groups: list[Group],
        params: LoadParams,
        works: Works,
        clock: TickClock,
    ) -> None:
        self._session = session
        self._groups = groups
        self._params = params
        self.players = Players(session, groups, params) if params.has_bots else None
        self._works = works
        # Explorers move by the clock, so a sprint would warm up nothing that they need.
        self._sprints = session.server.can_sprint and "exploring" not in params.roles
        self._clock, self._began = clock, time.time()
        self._repeats_sent: Counter[str] = Counter()

    def warm_up(self) -> None:
        if ticks := self._params.warmup_ticks:
            has_passed = self._clock.timer(ticks)
            self._session.wait(lambda: self.act() or has_passed(), self._params.warmup_cap_seconds)

    def warm_up_until_settled(self) -> None:
        """Warms up until ticks stop getting cheaper. Servers that take turns keep step."""
        session, params, costs = self._session, self._params, list[float]()
        cap = session.clock() + params.warmup_cap_seconds
        # Or a collection would fall into one server's window in every round, and miss another's.
        spread = (3 * (session.repeat - 1)) % 8 if params.turns and self._sprints else 0
        while True:
            if (cost := self._cost_of_a_stretch(cap)) is not None:
                costs.append(cost)
            is_long_enough = (len(costs) - spread) * STRETCH_TICKS >= params.warmup_ticks
            if session.all_agree(cost is None or (is_long_enough and has_settled(costs))):
                break
        if self._sprints:
            session.run_commands(SPRINT, ["tick sprint stop"])
        rows = ["cpu_ms_per_tick", *(f"{cost:.3f}" for cost in costs)]
        (session.evidence / WARM_UP_COSTS).write_text("\n".join(rows) + "\n", encoding="utf-8")

    def _cost_of_a_stretch(self, cap: float) -> float | None:
        """The server's CPU ms per tick over one stretch, the JIT's included.
        None if it is cut short."""
        session = self._session
        if session.clock() >= cap:
            return None
        has_passed = self._clock.timer(STRETCH_TICKS, self._sprints)
        cpu_before = session.server_cpu_seconds()
        if self._sprints:
            session.run_commands(SPRINT, [f"tick sprint {STRETCH_TICKS}"])
        session.wait(lambda: self.act() or has_passed(), max(0.001, cap - session.clock()))
        cost = (session.server_cpu_seconds() - cpu_before) * 1000 / STRETCH_TICKS
        return cost if has_passed() else None

    def measure(self) -> None:
        since, start = time.time(), self._session.clock()
        self._works.open_window()
        seconds, ticks = self._params.window_seconds, self._params.window_ticks
        has_its_ticks = self._clock.timer(ticks) if ticks else lambda: True

        def done() -> bool:
            overtime = self._session.clock() - start - seconds
            if self.act() or overtime >= self._session.limits.phase:
                return True
            if overtime < 0 or not self._works.has_shown_all:
                return False
            # The tick rate at the clients needs two packets.
            return self._clock.have_heard(since, 2) and (overtime >= seconds or has_its_ticks())

        while not self._session.wait(done, _SECONDS_PER_REPORT):
            if not self._session.turns:  # it would count the pauses
                self._session.ask_for_report()

    def act(self) -> bool:
        """Keeps bots and loads going.
        Returns True once nothing arrives from the server any more."""
        self._repeat_commands()
        self._works.keep_up()
        if not self.players:
            return False
        self.players.act()
        return time.monotonic() - self._session.swarm.last_heard > self._session.limits.reply

    def _repeat_commands(self) -> None:
        """Sends `repeat_commands` by each group's own ticks,
        so a slow server gets no more a tick."""
        if not (commands := self._params.repeat_commands):
            return
        period, due = self._params.repeat_ticks or TICKS_PER_TIME_PACKET, {}
        for group in self._groups:
            packets = self._clock.packets_since(group.leader, self._began)
            sent = self._repeats_sent[group.leader]
            if sent * period < packets * TICKS_PER_TIME_PACKET:
                command = commands[sent % len(commands)]
                due[group.leader] = [at_centre(group, command)]
        if due:
            self._repeats_sent.update(due.keys())
            self._session.run_near(REPEATED, due)
