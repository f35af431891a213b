"""What the two clients cost on Minestom. Run it with `python -m benchmarks.bots`."""

import contextlib
import math
import random
import tempfile
import time
from pathlib import Path

from tests.bots.scene import server_of, session_on
from tickbench.kinds.load.groups import lay_out
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.load.staging import usher
from tickbench.kinds.pens import FLOOR_Y, Pen
from tickbench.servers.dialect import dialect_named
from tickbench.servers.tools import TOOLS
from tickbench.system.exclusive import machine_lock
from tickbench.trials.evidence import Evidence

CLIENTS = ("mineflayer", "light")
BOTS_EACH, MOBS, CROWD, GROUP = 8, 400, 1000, 20
WARM_UP_SECONDS, WINDOW_SECONDS, SECONDS_PER_TURN = 9, 12, 3
PROPERTIES = {"level-seed": 1, "view-distance": 2, "max-players": CROWD}


@contextlib.contextmanager
def minestom():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        server = server_of({"type": "minestom"})
        with session_on(server, Path(folder)) as session:
            session.start_server(PROPERTIES)
            with session.phase("measure", 600):
                yield session


def reading(session, swarm):
    """The time, CPU seconds and packets, as of the swarm's next status."""
    before = swarm.status
    session.wait(lambda: swarm.status is not before)
    return (
        swarm.status["time"],
        swarm.child.usage().read()[0],
        sum(swarm.status["packets"].values()),
    )


def rates(before, after):
    """Cores, and packets a second."""
    return [(b - a) / (after[0] - before[0]) for a, b in zip(before[1:], after[1:], strict=True)]


def backlog_ms(session, bots_by_client):
    """How long a message to all takes to reach each client's last bot, behind all it has queued."""
    since = time.time()
    session.run_commands("backlog", ["say ping"])
    heard = {}

    # Reading the log takes the harness a while, which must not hold the bots up.
    session.wait(lambda: False, limit=3)

    def all_have_heard():
        chat = Evidence(session.evidence, {}, session.server).bot_events("chat")
        heard.update({each["bot"]: each["time"] for each in chat if each["text"].endswith("ping")})
        return len(heard) == sum(map(len, bots_by_client.values()))

    assert session.wait(all_have_heard, limit=30), "some bots never heard the message"
    return {key: 1000 * (max(map(heard.get, bots)) - since) for key, bots in bots_by_client.items()}


def wander(session, swarms, bots, seconds):
    chance = random.Random(1)
    for _ in range(seconds // SECONDS_PER_TURN):
        for index in range(len(bots["light"])):
            move = {"yaw": chance.uniform(0, math.tau), "walk": True, "jump": chance.random() < 0.3}
            for client, swarm in swarms.items():
                swarm.order("move", bots[client][index], **move)
        session.wait(lambda: False, limit=SECONDS_PER_TURN)


def mob_scene():
    bots = {client: [f"{client}{n}" for n in range(BOTS_EACH)] for client in CLIENTS}
    pen, swarms = Pen([], 0, FLOOR_Y + 1, 0, size=32, mobs=MOBS), {}
    with minestom() as session:
        for client in CLIENTS:
            session.join(bots[client], PROPERTIES["view-distance"], client)
            swarms[client] = session.swarm
        summons = pen.summon_commands("villager", random.Random(1), dialect_named("vanilla"))
        session.run_commands("scene", [*pen.build_commands(), f"tp @a {pen.centre}", *summons])
        wander(session, swarms, bots, WARM_UP_SECONDS)
        before = {client: reading(session, swarms[client]) for client in CLIENTS}
        wander(session, swarms, bots, WINDOW_SECONDS)
        used = {c: rates(before[c], reading(session, swarms[c])) for c in CLIENTS}
        backlog = backlog_ms(session, bots)
    print(f"{BOTS_EACH} wandering bots of each client in one pen, with {MOBS} of our model's mobs")
    for client, (cores, packets) in used.items():
        print(
            f"  {client:<10} {cores:.3f} cores, {packets:,.0f} packets/s, "
            f"backlog {backlog[client]:.0f} ms, {len(swarms[client].left)} left"
        )
    cpu, packets = (a / b for a, b in zip(used["light"], used["mineflayer"], strict=True))
    print(f"  light over mineflayer: {cpu:.3f} of the CPU, {packets:.3f} of the packets")


def wandering_crowd():
    params = LoadParams(groups=CROWD // GROUP, bots_per_group=GROUP, mobs=0)
    pens = lay_out(params)
    bots = [bot for pen in pens for bot in pen.bots]
    with minestom() as session:
        session.join(bots, PROPERTIES["view-distance"], "light", on_arrival=usher(session, pens))
        swarm = session.swarm
        for pen in pens:
            for bot in pen.bots:
                swarm.order("await_place", bot, x=pen.x, z=pen.z, radius=pen.reach)
        session.wait_for_bots(bots, swarm.placed, "reached their places")
        session.run_commands("pens", [each for pen in pens for each in pen.build_commands()])
        wander(session, {"light": swarm}, {"light": bots}, 3 * WARM_UP_SECONDS)
        before = reading(session, swarm)
        wander(session, {"light": swarm}, {"light": bots}, 2 * WINDOW_SECONDS)
        after = reading(session, swarm)
        cores, packets = rates(before, after)
        ticks = 20 * min(swarm.time_packets_since(bot, before[0]) for bot in bots)
        rss = swarm.child.usage().read()[1]
        backlog = backlog_ms(session, {"light": bots})["light"]
    print(
        f"{CROWD:,} wandering light bots in groups of {GROUP}: {cores:.3f} cores, {rss:.0f} MiB, "
        f"{packets:,.0f} packets/s, {ticks / (after[0] - before[0]):.1f} TPS at the worst bot, "
        f"backlog {backlog:.0f} ms, {len(swarm.left)} left"
    )


if __name__ == "__main__":
    for tool in (TOOLS[name] for name in ("bots", "minestom-host")):
        if not tool.is_installed():
            with machine_lock():
                tool.install()
    mob_scene()
    wandering_crowd()
