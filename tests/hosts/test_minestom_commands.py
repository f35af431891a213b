"""The Minestom host's replies and refusals, in vanilla's words."""

import re

import pytest

from tests.hosts.test_minestom_process import Host

pytestmark = pytest.mark.slow

UNKNOWN = "Unknown or incomplete command. See below for error"
INCORRECT = "Incorrect argument for command"

# Each is a conversation of alternating commands and replies.
CONVERSATIONS = {
    "op": """
        op Alex
        Made Alex a server operator
        op alex
        Nothing changed. The player already is an operator""",
    "absent players": """
        gamemode creative Alex
        No player was found
        kick Alex go home
        No player was found
        tp Alex 0 100 0
        No entity was found
        gamemode creative
        A player is required to run this command here
        execute if entity @s
        Test failed""",
    "difficulty": """
        summon zombie 0 200 0
        Summoned new Zombie
        summon iron_golem 0 200 0 {PersistenceRequired:1b}
        Summoned new Iron Golem
        difficulty peaceful
        The difficulty has been set to Peaceful
        difficulty peaceful
        The difficulty did not change; it is already set to Peaceful
        difficulty
        The difficulty is Peaceful
        summon zombie 0 200 0
        Monsters cannot be summoned in Peaceful difficulty
        kill @e
        Killed Iron Golem""",
    "no sprint": """
        tick sprint stop
        No tick sprint in progress""",
    "gamerule": """
        gamerule max_entity_cramming
        Gamerule max_entity_cramming is currently set to: 24
        gamerule advance_time false
        Gamerule advance_time is now set to: false
        gamerule advance_time
        Gamerule advance_time is currently set to: false""",
    "impossible summons": """
        summon minecraft:tnt 0 200 0
        Unable to summon entity
        summon cow 30000000 200 0
        Invalid position for summon""",
    "fill": """
        fill 0 200 0 4 204 4 minecraft:stone
        Successfully filled 125 block(s)
        fill 4 204 4 0 200 0 stone outline
        No blocks were filled
        fill 0 200 0 4 204 4 stone hollow
        Successfully filled 27 block(s)
        fill 0 250 0 31 281 31 air
        No blocks were filled
        fill 0 250 0 31 282 31 air
        Too many blocks in the specified area (maximum 32768, but specified 33792)
        fill 5000 200 0 5001 200 0 stone
        That position is not loaded
        fill 0 319 0 0 320 0 stone
        That position is out of this world!""",
    "setblock": """
        execute positioned -3 210 7 run setblock ~ ~1 ~-2 composter[level=3]
        Changed the block at -3, 211, 5
        setblock -3 211 5 composter[level=3]
        Could not set the block
        setblock -3 211 5 composter
        Changed the block at -3, 211, 5""",
    "forceload": """
        forceload add 800 800 831 815
        Marked 2 chunks in minecraft:overworld from [50, 50] to [51, 50] to be force loaded
        forceload add 800 800
        No chunks were marked for force loading
        forceload add 0 0 256 255
        Too many chunks in the specified area (maximum 256, but specified 272)""",
    "selectors": """
        summon cow 10 200 10
        Summoned new Cow
        summon villager 14 200 10
        Summoned new Villager
        execute if entity @e[x=10.5,y=200,z=10.5,distance=0]
        Test passed. Count: 1
        execute positioned 10 200 10 if entity @e[distance=..4]
        Test passed. Count: 2
        execute positioned 10 200 10 if entity @e[distance=1..3.9]
        Test failed
        execute if entity @e[x=10,y=200,z=10,dx=3,dy=0,dz=0]
        Test passed. Count: 1
        execute if entity @e[x=14, y=201, z=10, dx=-4]
        Test passed. Count: 2
        execute if entity @e[nbt={VillagerData:{profession:"minecraft:none"}}]
        Test passed. Count: 1
        tp @e[type=!cow] 2000 90.25 -7.0
        Teleported Villager to 2000.500000, 90.250000, -7.000000
        execute if entity @e[x=2000,y=90,z=-7,dx=0] run kill @e[limit=1]
        Killed Cow""",
    "save-all": """
        save-all
        Saving the game (this may take a moment!)|Saved the game""",
}

SYNTAX_ERRORS = [
    ("weather clear", UNKNOWN),
    ("summon", UNKNOWN),
    ("fill 0 200 0 1 200", UNKNOWN),
    ("execute if entity @a run frobnicate", UNKNOWN),
    ("stop now", INCORRECT),
    ("gamerule doMobSpawning false", INCORRECT),
    ("gamerule spawn_mobs 0", "Invalid boolean: expected 'true' or 'false' but found '0'"),
    ("gamerule max_entity_cramming -1", "Integer must not be less than 0: found -1"),
    ("gamemode god", "Unknown game mode: god"),
    ("summon villager 0 200 0 {NoAI:1b}", INCORRECT),
    ("summon villager 0 200 0 {Broken", INCORRECT),
    ("summon villager NaN 200 0", "Invalid double 'NaN'"),
    ("summon Yeti", "Can't find element 'minecraft:Yeti' of type 'minecraft:entity_type'"),
    ("fill 0 200 0 1 200 1 stone replace air", INCORRECT),
    ("setblock 0 200 0 cheese", "Unknown block type 'minecraft:cheese'"),
    ("setblock 0 200 0 stone[lit=true]", "Block minecraft:stone does not have property 'lit'"),
    (
        "setblock 0 200 0 smoker[lit=2]",
        "Block minecraft:smoker does not accept '2' for lit property",
    ),
    ("kill @r", "Unknown selector type '@r'"),
    ("kill @e[tag=old]", "Unknown option 'tag'"),
    ("kill @e[type=cow", INCORRECT),
    ("kill @e[nbt={OnGround:1b}]", INCORRECT),
    ("kill @e[distance=5..1]", "Min cannot be bigger than max"),
]


@pytest.fixture(scope="module")
def running_host(java, minestom_jar, tmp_path_factory):
    with Host(java, minestom_jar, tmp_path_factory.mktemp("commands")) as host:
        yield host.ready()


@pytest.fixture
def host(running_host):
    running_host.run("kill @e")
    return running_host


@pytest.mark.parametrize("topic", CONVERSATIONS)
def test_replies(host, topic):
    lines = [line.strip() for line in CONVERSATIONS[topic].strip().splitlines()]
    for command, replies in zip(lines[::2], lines[1::2], strict=True):
        assert host.run(command) == replies.split("|"), command


@pytest.mark.parametrize(("command", "refusal"), SYNTAX_ERRORS)
def test_syntax_errors_point_at_the_input(host, command, refusal):
    reply, context = host.run(command)
    assert reply == refusal
    assert context.endswith(f"{command[-4:]}<--[HERE]")


def test_a_large_batch_runs_in_order(host):
    pair = ("summon pig 0 200 0", "execute if entity @e[type=pig]")
    replies = host.run(*pair * 250, "kill @e")
    assert replies[1::2] == [f"Test passed. Count: {count}" for count in range(1, 251)]
    assert replies[-1] == "Killed 250 entities"


def test_tick_query_shows_a_slow_tick(host):
    host.wait_ticks(110)
    slowest = r"Percentiles: P50: [\d.]+ms P95: [\d.]+ms P99: ([\d.]+)ms\. Sample: 100"
    host.run("fill -32 280 -32 -1 311 -1 stone", "fill -32 280 -32 -1 311 -1 air")
    status, rate, average, percentiles = host.run("tick query")
    assert status.startswith("The game is running")
    assert rate == "Target tick rate: 250.0 per second."
    assert re.fullmatch(r"Average time per tick: [\d.]+ms \(Target: 4\.0ms\)", average)
    assert float(re.fullmatch(slowest, percentiles)[1]) > 4
