"""A session on a real server, outside the workflow."""

from tests.project import load, quick
from tickbench.planning.planner import make_plan
from tickbench.planning.sources import Sources
from tickbench.system.host import this_host
from tickbench.trials.attempts import Record
from tickbench.trials.session import Session
from tickbench.trials.settings import Limits


def server_of(settings):
    config = {"servers": {"s": settings}, "experiments": [load("e", ["s"], mobs=0, client="light")]}
    return make_plan(Sources(overrides=config)).servers["s"]


def small_server(server_type):
    is_jvm = server_type == "minestom"
    return server_of(quick() if is_jvm else {"type": server_type, "heap": "512M"})


def session_on(server, folder, seconds=40):
    record = Record(
        trial="", kind="", params={}, server={}, run="", host=this_host(), versions={}, started=0
    )
    return Session(server, Limits(phase=seconds), record, folder, folder / "server")


def inspect(session, bot, *blocks):
    session.swarm.order("inspect", bot, label="test", blocks=blocks)
    assert session.wait(lambda: bot in session.swarm.inspected)
    return session.swarm.inspected[bot]


def next_status(session):
    before = session.swarm.status
    assert session.wait(lambda: session.swarm.status is not before)
    return session.swarm.status
