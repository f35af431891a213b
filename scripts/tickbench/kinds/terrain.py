"""Waits for the terrain around the bots, so that no trial times its generation by accident."""

import itertools
import math
import time
from collections.abc import Callable, Collection, Iterable, Sequence

from tickbench.kinds.pens import Group
from tickbench.servers.views import view_offsets
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import Evidence, Span
from tickbench.trials.session import Session

TERRAIN = "terrain"

_CHUNK = 16
# A server that has ticked and sent no new chunk for this long has no more to send.
_QUIET_SECONDS = 20
# The bots count their chunks once a second, and several processes take a second more to tell.
_COUNT_LAG_SECONDS = 2
# A walker's place is known once a second, and it may stray this many blocks in between.
_UNSEEN_BLOCKS = 3

_Place = tuple[int, int, int]


class Terrain:
    def __init__(self, session: Session, groups: Sequence[Group], view: int, simulation: int):
        self._session, self._swarm, self._groups = session, session.swarm, groups
        variant = session.server.variant
        self._view = view
        self._simulation = (variant and variant.simulation_distance) or simulation
        self._was_complete = math.inf

    def await_views(self) -> None:
        """Each leader visits the edges of what its group can make the server load, and returns.

        A slow server gets as long as it keeps sending, which ends since the area is finite.
        """
        session, swarm = self._session, self._swarm
        tours = [self._tour(each) if session.server.has_console else [] for each in self._groups]
        with session.phase(TERRAIN, math.inf):
            for stops in itertools.zip_longest(*tours):
                away = [each for each in zip(self._groups, stops, strict=True) if each[1]]
                self._await(self._send(away), swarm.placed)
                self._await_view([group.leader for group, _ in away])
            toured = itertools.compress(self._groups, tours)
            leaders = self._send([(each, each.place_of(each.leader)) for each in toured])
            if lost := self._await(leaders, swarm.placed, session.limits.reply):
                session.run_commands("check for a hang", [])
                raise session.overdue(f"{lost} of {len(leaders)} bots had not reached their places")
            self._await_view([bot for group in self._groups for bot in group.bots])
        self._was_complete = time.time()

    def await_rest(self, act: Callable[[], object] = bool, *, watch: bool = False) -> None:
        """Waits until no more chunks come, as they do where a view is larger than its type says.

        That shows only some seconds after `await_views`. With `watch`, those are waited for too.
        """
        counted = self._was_complete + _COUNT_LAG_SECONDS
        if watch:
            self._session.wait(lambda: self._swarm.status.get("time", 0) > counted)
        leaders = [group.leader for group in self._groups]
        if self._last_new_chunk(leaders) > counted:
            self._session.wait(lambda: act() or self._is_quiet(leaders, 0, _QUIET_SECONDS))

    def _tour(self, group: Group) -> list[_Place]:
        """Places whose views tile a group's square: servers load a square,
        and may send a circle."""
        if "exploring" in group.roles:
            return []
        offsets = set(view_offsets(self._session.server.view_shape, self._view))
        diagonal = sum(x == z for x, z in offsets)
        rounding = (len({x for x, _ in offsets}) - diagonal) // 2
        beyond = rounding + max(0, self._simulation - self._view)

        def stops(blocks: Iterable[int]) -> list[int]:
            chunks = [each // _CHUNK for each in blocks]
            first, last = min(chunks) - beyond, max(chunks) + beyond
            return [*range(first, last, diagonal), last]

        home_x, _, home_z = group.place_of(group.leader)
        return [
            (x * _CHUNK + _CHUNK // 2, group.y, z * _CHUNK + _CHUNK // 2)
            for x, z in itertools.product(*map(stops, zip(*group.haunts, strict=True)))
            if (x, z) != (home_x // _CHUNK, home_z // _CHUNK)
        ]

    def _send(self, journeys: Sequence[tuple[Group, _Place]]) -> list[str]:
        commands = []
        for group, (x, y, z) in journeys:
            self._swarm.order("await_place", group.leader, x=x, z=z, radius=0)
            commands.append(group.within(f"tp {group.leader} {x} {y} {z}"))
        if commands:
            self._session.run_commands("place", commands)
        return [group.leader for group, _ in journeys]

    def _await_view(self, bots: Sequence[str]) -> None:
        for bot in bots:
            self._swarm.order("await_view", bot, radius=self._view)
        self._await(bots, self._swarm.viewed)

    def _await(self, bots: Sequence[str], done: set[str], patience: float = _QUIET_SECONDS) -> int:
        """Returns how many bots were still waiting when the server had no more to send."""
        began, swarm = time.time(), self._swarm

        def waiting() -> int:
            return sum(bot not in done and bot not in swarm.left for bot in bots)

        self._session.wait(lambda: not waiting() or self._is_quiet(swarm.joined, began, patience))
        return waiting()

    def _is_quiet(self, bots: Collection[str], began: float, patience: float) -> bool:
        since = max(began, self._last_new_chunk(bots))
        seconds = time.time() - since
        if seconds > max(patience, self._session.limits.reply):
            return True  # If it has hung, the next command finds out.
        packets = (self._swarm.time_packets_since(bot, since) for bot in bots)
        return seconds > patience and max(packets) >= 2

    def _last_new_chunk(self, bots: Collection[str]) -> float:
        return max((self._swarm.last_new_chunk.get(bot, 0) for bot in bots), default=0)


def check_terrain(
    evidence: Evidence, window: Span, bots: Collection[str], view: int, result: Assessment
) -> None:
    """Checks that each bot held its view before the window, and then got no unasked chunks."""
    if TERRAIN not in evidence.spans:
        return  # Older releases did not wait, and their trials keep their status.
    viewed = {each["bot"]: each["time"] for each in evidence.bot_events("viewed")}
    gone = {each["bot"] for each in evidence.bot_events("left")}
    unasked = _unasked_chunks(evidence, window, bots, view)
    still = "terrain was still arriving while it was measured"
    if unasked:
        bot = max(unasked, key=unasked.__getitem__)
        result.problems.append(
            f"{still}: bot {bot} got {unasked[bot]:,} new chunks that no move of its own brought "
            "into view"
        )
    elif late := [bot for bot in bots if viewed.get(bot, 0) > window[0]]:
        result.problems.append(f"{still}: bot {late[0]} did not yet hold its whole view")
    elif blind := [bot for bot in bots if bot not in viewed and bot not in gone]:
        result.warnings.append(
            f"bot {blind[0]} never held its whole view, so the trial went on once no more chunks "
            "came. If this server's view has another shape, set 'view_shape' in its type"
        )


def _unasked_chunks(
    evidence: Evidence, window: Span, bots: Collection[str], view: int
) -> dict[str, int]:
    ended = evidence.spans[TERRAIN][1]
    statuses = [each for each in evidence.bot_events("status") if each["time"] >= ended]
    opens = max(window[0], ended + _COUNT_LAG_SECONDS)
    counts = [each["chunks"] for each in statuses if opens <= each["time"] <= window[1]]
    surplus = {}
    for bot in bots if counts else ():
        if new := counts[-1].get(bot, 0) - counts[0].get(bot, 0):
            places = {(x, z) for each in statuses for x, _, z in [each["positions"][bot]]}
            surplus[bot] = new - _brought_into_view(places, view)
    return {bot: chunks for bot, chunks in surplus.items() if chunks > 0}


def _brought_into_view(places: Collection[tuple[float, float]], view: int) -> int:
    """The most chunks that moves to these places can bring into view, whatever its shape."""
    if len(places) == 1:
        return 0
    slack, side = (-_UNSEEN_BLOCKS, _UNSEEN_BLOCKS), range(-view - 2, view + 3)
    visited = {
        ((x + dx) // _CHUNK, (z + dz) // _CHUNK)
        for x, z in places
        for dx, dz in itertools.product(slack, slack)
    }
    seen = {(x + dx, z + dz) for x, z in visited for dx, dz in itertools.product(side, side)}
    return len(seen) - len(side) ** 2
