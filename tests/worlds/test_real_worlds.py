"""Worlds that the game wrote, against figures that amulet-core computed."""

import json
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from tests.worlds.writing import block, chunk, section, stone_with, write_region
from tickbench.base.digests import sha256_of
from tickbench.commands.compare_worlds import compare_worlds
from tickbench.worlds import states
from tickbench.worlds.blocks import unpack
from tickbench.worlds.compare import compare
from tickbench.worlds.layout import WorldError, region_files, region_folder
from tickbench.worlds.reader import ChunkReader, count_full_chunks
from tickbench.worlds.regions import open_region
from tickbench.worlds.scan import ENTRIES, FIRST_ENTRY
from tickbench.worlds.shapes import Shape, name_of

pytestmark = pytest.mark.slow
COUNTS = (
    "blocks_compared",
    "chunks_compared",
    "full_only_in_a",
    "full_only_in_b",
    "chunks_differing",
    "state_differs",
    "name_differs",
)


@pytest.fixture
def worlds(shared):
    return shared / "worlds"


@pytest.fixture(autouse=True)
def quick_amulet_install(monkeypatch):
    """Its extensions take minutes to compile with optimisation, and have little to do here."""
    for flags in ("CFLAGS", "CXXFLAGS"):
        monkeypatch.setenv(flags, "-O0 -g0")
    monkeypatch.setenv("PIP_NO_COMPILE", "0")  # pip reads 0 as: compile no bytecode


@pytest.fixture
def expected(worlds):
    return json.loads((worlds / "expected.json").read_bytes())


def states_by_section(reader):
    table = states.States()
    _, sections, codes, _ = blocks = reader.blocks(table)
    spelling = {code: state for state, code in table.codes.items()}
    found, indices = {}, np.empty(4096, np.uint16)
    for row in np.flatnonzero(sections[:, ENTRIES]).tolist():
        unpack(blocks, row, indices)
        found[row - 128] = [spelling[code] for code in codes[sections[row, FIRST_ENTRY] + indices]]
    return found


def check_sample(reader, sample):
    sections = states_by_section(reader)
    names = Counter(name_of(state) for blocks in sections.values() for state in blocks)
    del names["minecraft:air"]
    assert names == sample["block_counts"]
    for position, state in sample["blocks_at"].items():
        x, y, z = map(int, position.split(","))
        assert sections[y >> 4][y % 16 * 256 + z % 16 * 16 + x % 16] == state


def test_every_count_and_sample_block(worlds, expected):
    for world, folders in expected["worlds"].items():
        for name, facts in folders.items():
            folder = region_folder(worlds / world, "nether" if "nether" in name else "overworld")
            assert folder == worlds / world / name
            statuses, versions, samples = Counter(), set(), dict(facts["sample_chunks"])
            for place, file in region_files(folder).items():
                with open_region(file, place) as region:
                    reader = ChunkReader(region)
                    for x, z in region.locations:
                        reader.read((x, z))
                        statuses[reader.status] += 1
                        versions.add(reader.version)
                        if sample := samples.pop(f"{x},{z}", None):
                            check_sample(reader, sample)
            assert not samples
            assert statuses == facts["statuses"]
            assert statuses.total() == facts["chunks"]
            assert sorted(versions) == facts["data_versions"]
            assert count_full_chunks(folder) == facts["full_chunks"]
            assert compare(folder, folder).chunks_compared == facts["full_chunks"]


def test_every_pair_under_the_simple_table_of_shapes(worlds, expected, monkeypatch):
    simple = dict.fromkeys(("air", "cave_air", "void_air"), Shape.AIR)
    simple |= dict.fromkeys(("water", "lava"), Shape.FLUID)
    monkeypatch.setattr(
        states, "shape_of", lambda state: simple.get(name_of(state).split(":")[1], Shape.GROUND)
    )
    for pair in expected["pairs"]:
        found = compare(worlds / pair["a"], worlds / pair["b"]).model_dump()
        assert {key: found[key] for key in COUNTS} == {key: pair[key] for key in COUNTS}
        assert found["shape_differs"] == pair["class_differs"]


def test_known_edits_come_back_as_substitutions(worlds, expected):
    pair = expected["pairs"][0]
    found = compare(worlds / pair["a"], worlds / pair["b"])
    assert found.shape_differs == pair["class_differs"]
    assert {(each.in_a, each.in_b): each.blocks for each in found.substitutions} == {
        (
            name_of(edit["from"]),
            name_of(edit["to"][edit["to"].index("minecraft:") :]).split()[0],
        ): edit["blocks"]
        for edit in pair["edits"]
    }
    assert sum(chunk[2] for chunk in found.chunks) == found.state_differs


def test_amulet_agrees_and_no_world_is_changed(worlds, expected, tmp_path):
    for pair in expected["pairs"]:
        a, b = (shutil.copytree(worlds / pair[side], tmp_path / pair["b"] / side) for side in "ab")
        files = [file for file in sorted(a.parent.rglob("*")) if file.is_file()]
        before = list(map(sha256_of, files))
        own, other = compare(a, b), compare(a, b, reader="amulet")
        assert other == own.model_copy(update={"reader": "amulet"})
        assert [sha256_of(f) for f in sorted(a.parent.rglob("*")) if f.is_file()] == before


def test_amulet_agrees_where_most_blocks_differ(worlds):
    """Two unrelated worlds, with one packing each."""
    a, b = worlds / "v1.14.4", worlds / "v1.18.2"
    own = compare(a, b, reach=8)
    assert own.state_differs > 10_000 * own.chunks_compared
    assert compare(a, b, reach=8, reader="amulet") == own.model_copy(update={"reader": "amulet"})


def test_amulet_names_a_damaged_chunk(tmp_path):
    good = write_region(tmp_path / "good", {(3, 4): stone_with(1)})
    bad = write_region(tmp_path / "bad", {(3, 4): chunk(section(0, [block("a"), block("b")]))})
    with pytest.raises(WorldError, match=r"bad.r\.0\.0\.mca, chunk 3,4"):
        compare(good, bad, reader="amulet")


def test_the_command(worlds, tmp_path):
    app = typer.Typer()
    app.command()(compare_worlds)
    pair = [str(worlds / "paper-26.1.2"), str(worlds / "paper-26.1.2-edited")]

    def run(*options):
        return CliRunner().invoke(app, [*pair, *options], catch_exceptions=False).stdout

    assert json.loads(run("--json"))["name_differs"] == 1030
    assert json.loads(run("--json", "--radius", "2"))["chunks_compared"] == 4
    assert "40 of 196 compared chunks differ" in run("--map", str(tmp_path / "map.png"))
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(WorldError, match="no region files of minecraft:the_nether"):
        run("--dimension", "Nether")


def test_the_benchmark_compares_chunks_that_all_differ(worlds):
    paper = worlds / "paper-26.1.2"
    command = [sys.executable, "-m", "tickbench.worlds.benchmark", paper, paper, "--chunks", "2100"]
    output = subprocess.check_output([*command, "--rounds", "1"], text=True)
    assert "2,100 chunks, of which 2,100 differ" in output
