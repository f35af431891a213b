"""Which client joins which version, and what a trial's digest owes to it."""

import json
from pathlib import Path

import pytest

from tests.project import load
from tickbench.base.errors import UserError
from tickbench.bots.light.ids import known_protocols
from tickbench.bots.protocols import protocol_of
from tickbench.servers.tools import TOOLS
from tickbench.servers.views import view_offsets

OWN = {"number": 778, "report": "my reports/packets.json"}


def config(minecraft, client, **settings):
    server = {"type": "command", "command": ["a-server"], "minecraft": minecraft, **settings}
    return {"servers": {"s": server}, "experiments": [load("e", ["s"], mobs=0, client=client)]}


def report(shift=0, without=None):
    """In the game's format, with a packet that the client has no use for."""
    states = {
        state: {
            side: {
                f"minecraft:{name}": {"protocol_id": number + shift}
                for name, number in (ids | {"unused": 99}).items()
                if name != without
            }
            for side, ids in sides.items()
        }
        for state, sides in known_protocols()["26.3"]["ids"].items()
    }
    return json.dumps(states, indent=2)


def save(text):
    file = Path(OWN["report"])
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(text.encode())


@pytest.mark.parametrize(
    ("minecraft", "client", "message"),
    [
        ("26.2", "mineflayer", "mineflayer cannot join Minecraft 26.2.*Set 'client: light'"),
        ("1.20.1", "light", "light client cannot join.*26.3. Set 'client: mineflayer'"),
        ("26.9", "light", "can learn it from the server's 'protocol' key"),
    ],
)
def test_a_protocol_that_a_client_lacks_is_refused(plan_of, minecraft, client, message):
    with pytest.raises(UserError, match=message):
        plan_of(config(minecraft, client))


def test_a_packet_report_adds_a_protocol_and_enters_the_digest(plan_of):
    def planned(text):
        save(text)
        return plan_of(config("26.4", "light", protocol=OWN))

    plan = planned(report())
    assert protocol_of(plan.servers["s"], "light") == known_protocols()["26.3"] | {"number": 778}
    assert planned("\ufeff" + report().replace("\n", "\r\n")).trials.keys() == plan.trials.keys()
    assert planned(report(shift=1)).trials.keys() != plan.trials.keys()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "there is no file"),
        ("{", "is not the game's packets.json"),
        ('{"minecraft:stone": {"states": [1]}}', "is not the game's packets.json"),
        (report(shift=-1), "greater than or equal to 0"),
        (report(without="set_time"), "lacks the clientbound play packet minecraft:set_time"),
        (" " * (2**20 + 1), "is over 1 MiB"),
    ],
    ids=range(6),
)
def test_a_bad_packet_report_is_refused(plan_of, text, message):
    if text:
        save(text)
    with pytest.raises(UserError, match=message):
        plan_of(config("26.4", "light", protocol=OWN))


@pytest.mark.parametrize(("client", "is_repeated"), [("light", True), ("mineflayer", False)])
def test_a_change_to_the_light_client_repeats_its_trials(plan_of, monkeypatch, client, is_repeated):
    before = plan_of(config("26.1", client)).trials.keys()
    assert (TOOLS["light-client"].source / "packets.yaml").exists()
    monkeypatch.setitem(vars(TOOLS["light-client"]), "identity", {"light-client": "changed"})
    assert (plan_of(config("26.1", client)).trials.keys() != before) == is_repeated


def test_rounded_views_have_the_sizes_that_the_game_sends():
    sizes = [len(view_offsets("rounded", radius)) for radius in (2, 3, 4, 5, 6, 8, 10)]
    assert sizes == [49, 81, 117, 157, 213, 329, 473]
