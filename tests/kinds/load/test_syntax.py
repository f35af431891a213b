"""Our loads' commands, against the grammar and the blocks of the versions that they name.

The grammar is the game's own tree of commands, as the mecha library carries it.
"""

import json
import random
import re
import subprocess
import sys

import pytest

from tickbench.kinds.load.groups import lay_out, plots_over
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.load.recipes.library import OURS
from tickbench.kinds.load.recipes.works import build_commands, populate_commands
from tickbench.servers.dialect import dialect_named
from tickbench.servers.versions import is_at_least

pytestmark = pytest.mark.slow

# Apart, since they would hold our own environment to an old pathspec.
MECHA = (
    "mecha==0.101.0 beet==0.112.2 nbtlib==1.12.1 tokenstream==1.7.0 toml==0.10.2 click==8.3.1 "
    "click-help-colors==0.9.4"
)
PARSE = """
import json, sys
from mecha import DiagnosticError, Mecha
parser, refused = Mecha(version=sys.argv[1]), []
for command in json.load(sys.stdin):
    try:
        parser.parse(command, using="command")
    except DiagnosticError:
        refused.append(command)
print(json.dumps(refused))
"""
MISSPELT = ["setblock ~ ~ stone", "execute if items block ~ ~ ~", "summon cow ~ ~ ~ {a:{}"]


def commands_for(version):
    for file in OURS.glob("*.yaml"):
        params = LoadParams(loads=[file.stem], groups=1, dimensions=["the_end"])
        for plot in plots_over(lay_out(params), params):
            recipe, cell = plot.recipe, plot.cells[0]
            if is_at_least(version, recipe.minecraft):
                proofs = [proof.command for proof in recipe.proofs if proof.command]
                units = populate_commands(plot, cell, random.Random(1))[:1]
                yield from map(
                    cell.placed, [*build_commands(plot), *units, *recipe.upkeep, *proofs]
                )


@pytest.fixture(scope="module")
def mecha(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mecha")
    install = ["install", "--quiet", "--no-deps", "--no-compile", "--target", folder]
    subprocess.run([sys.executable, "-m", "pip", *install, *MECHA.split()], check=True)
    return folder


@pytest.mark.parametrize("version", ["1.20", "1.21"])
def test_the_grammar_takes_every_command_and_no_misspelt_one(mecha, version):
    commands = sorted(set(commands_for("1.20" if version == "1.20" else "26.1")))
    assert len(commands) > 15
    done = subprocess.run(
        [sys.executable, "-c", PARSE, version],
        input=json.dumps(commands + MISSPELT),
        cwd=mecha,
        text=True,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == MISSPELT


@pytest.mark.parametrize("version", ["1.20", "1.20.5", "26.1"])
def test_every_block_has_its_states_and_every_entity_exists(installed, version):
    data = installed("bots").folder / "node_modules/minecraft-data/minecraft-data/data"
    places = json.loads((data / "dataPaths.json").read_bytes())["pc"][version]
    blocks, entities = (
        {each["name"]: each for each in json.loads((data / places[k] / f"{k}.json").read_bytes())}
        for k in ("blocks", "entities")
    )
    text = "\n".join(commands_for(version))
    placed = re.findall(r"(?:fill|setblock)(?: ~\S*)+ minecraft:(\w+)(?:\[(.*?)\])?", text)
    assert len(placed) > 8
    for name, states in placed:
        known = {
            state["name"]: state["values"] for state in blocks[name]["states"] if "values" in state
        }
        for key, value in (each.split("=") for each in states.split(",") if each):
            assert value in known[key], name
    assert set(re.findall(r"(?:summon |type=)minecraft:(\w+)", text)) <= entities.keys()


def test_on_regions_every_reading_and_every_change_is_awaited():
    awaited = dialect_named("vanilla").acknowledged_commands.match
    assert [each for each in commands_for("26.1") if not awaited(each) and " tp " not in each] == []
