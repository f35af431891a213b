"""Setting the scene of a `load` trial: the bots in their places, the pens and the mobs."""

import math
import random
from collections.abc import Callable, Sequence

from tickbench.base.machine import usable_cores
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.mobs import CHASERS
from tickbench.kinds.pens import OVERWORLD, Group, Pen
from tickbench.servers.namespaces import as_typed
from tickbench.servers.versions import in_words_of
from tickbench.trials.evidence import FORCE_LOAD
from tickbench.trials.session import Session

_MOST_AT_THE_SPAWN = 100
_MOST_FORCED = 7  # in chunks to each side: one command takes 256
_BOTS_PER_PROCESS, _SHARE_OF_CORES_FOR_BOTS = 400, 4
# For a type on which nothing harms a player.
_PLAIN_SURVIVAL = ["gamemode survival {bot}"]


def set_rules(session: Session, groups: Sequence[Group], params: LoadParams) -> None:
    """Sets the game rules and the difficulty, in each dimension, as Bukkit's family needs."""
    prepared = in_words_of(session.server.minecraft, session.server.type.prepare)
    rules = [each for each in prepared if each.startswith("gamerule ")]
    # A copied world keeps its own difficulty, whatever server.properties says.
    difficulty = f"difficulty {params.difficulty_in_effect}"
    abroad = {each.dimension: each for each in groups if each.dimension != OVERWORLD}.values()
    again = [group.within(each) for group in abroad for each in (*rules, difficulty)]
    session.run_commands("difficulty", [difficulty, *again])


def usher(session: Session, groups: Sequence[Group]) -> Callable[[Sequence[str]], None]:
    """Returns a function that sends arriving bots on, since at the spawn each hears of all."""
    ways = {bot: g.within(f"tp {bot} {g.centre}") for g in groups for bot in g.bots}

    def send_on(bots: Sequence[str]) -> None:
        if len(ways) > _MOST_AT_THE_SPAWN:
            session.run_commands("place", [ways[bot] for bot in bots])

    return send_on


def processes_for(bots: int, params: LoadParams) -> int:
    wanted = math.ceil(bots / _BOTS_PER_PROCESS)
    spare = max(1, usable_cores() // _SHARE_OF_CORES_FOR_BOTS)
    return wanted if params.bots_on else min(wanted, spare)


def place(session: Session, groups: list[Group], bots: list[str]) -> None:
    commands = [f"gamemode creative {bot}" for bot in bots]
    for group in groups:
        for bot in group.bots:
            commands.append(group.within(f"tp {bot} {group.centre}"))
            # Of a group at the spawn, only the height shows that it has been moved.
            x, y, z = group.x, group.y, group.z
            session.swarm.order("await_place", bot, x=x, y=y, z=z, radius=group.reach)
    session.run_commands("place", commands)
    session.wait_for_bots(bots, session.swarm.placed, "reached their places")
    _build(session, groups)
    commands = []
    for group in groups:
        for bot in group.doing("building") + group.fighters:
            commands.append(group.within(f"tp {bot} {' '.join(map(str, group.place_of(bot)))}"))
        commands += [f"give {bot} minecraft:cobblestone" for bot in group.doing("building")]
    if commands:
        session.run_commands("place", commands)


def keep_loaded(session: Session, groups: list[Group], simulation: int) -> None:
    """Has the chunks tick that a player in each group's place would, and builds the pens."""
    commands = []
    for group in groups:
        reach = group.reach + 16 if isinstance(group, Pen) else 16 * min(simulation, _MOST_FORCED)
        corners = (group.x - reach, group.z - reach, group.x + reach, group.z + reach)
        commands.append(group.within(f"forceload add {' '.join(map(str, corners))}"))
    for command in commands:  # One may take long, if its terrain is yet to be made.
        session.run_commands(FORCE_LOAD, [command])
    _build(session, groups)


def _build(session: Session, groups: list[Group]) -> None:
    session.run_near("build", {g.leader: [*map(g.within, g.build_commands())] for g in groups})


def populate(session: Session, groups: list[Group], params: LoadParams) -> None:
    for command in params.setup_commands:
        session.run_near(command, {each.leader: [at_centre(each, command)] for each in groups})
    chance, dialect = random.Random(params.seed), session.server.dialect
    summons = {
        each.leader: [*map(each.within, each.summon_commands(params.mob, chance, dialect))]
        for each in groups
    }
    session.run_near("summon", summons)
    steps = session.server.type.survival
    would_chase = params.mob in CHASERS and (steps or "chasing" in session.server.type.mechanics)
    are_all = params.is_survival or (would_chase and not params.gamemode)
    bots = [
        bot
        for group in groups
        for bot, role in zip(group.bots, group.roles, strict=True)
        if role == "fighting" or (are_all and role != "building")
    ]
    if bots and params.has_bots:
        steps = steps or _PLAIN_SURVIVAL
        session.run_commands("survival", [s.replace("{bot}", bot) for s in steps for bot in bots])


def at_centre(group: Group, command: str) -> str:
    """A user's command, made to run at the centre of a group's pen."""
    return group.within(f"execute positioned {group.centre} run {as_typed(command)}")
