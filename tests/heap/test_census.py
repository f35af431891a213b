"""Real dumps of a JVM and of Node, with planted waste, through `tickbench heap`."""

import gzip
import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.project import QUICK_TOOL
from tickbench.base.errors import UserError
from tickbench.cli import make_app
from tickbench.heap import hprof_file
from tickbench.heap.counting import census_of, read_graph
from tickbench.servers.tools import JDK, NODE, java_program, node_program

pytestmark = pytest.mark.slow
LAYOUTS = {
    "usual": ([], 4),
    "wide": (["-XX:+UseZGC"], 8),
    "compact": (["-XX:+UseCompactObjectHeaders"], 4),
}


@pytest.fixture(scope="module")
def dumps(tmp_path_factory):
    JDK.install()
    folder, source = tmp_path_factory.mktemp("dumps"), Path(__file__).with_name("Planted.java")
    subprocess.run([java_program("javac"), *QUICK_TOOL, "-d", folder, source], check=True)
    for name, (flags, _) in LAYOUTS.items():
        command = [java_program(), *flags, "Planted", f"{name}.hprof", f"{name}-later.hprof"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


def heap(*words):
    result = CliRunner().invoke(
        make_app(["heap"]), ["heap", *map(str, words)], catch_exceptions=False
    )
    return json.loads(result.stdout) if "--json" in words else result.stdout


def by_field(parts):
    return {part["holder"].split(" > ")[-1].removeprefix("Planted"): part for part in parts}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_planted_waste_is_found_with_its_field_and_random_data_is_none(dumps, layout):
    reference = LAYOUTS[layout][1]
    planted = {
        "$Light.levels": ("uniform", 2064),
        "$Section.indices": ("narrow", 4096 - 512),
        "$Navigator.open": ("spare-capacity", 1023 * reference),
        "$Viewers.byId": ("spare-capacity", 1022 * reference),
        "$Chat.line": ("spare-capacity", 4080),
        "$Connection.out": ("spare-capacity", 4088),
        "$Sign.text": ("duplicate", 1040 + 24),
        "$Template.blocks": ("duplicate", 2064),
    }
    waste = heap(dumps / f"{layout}.hprof", "--json")["waste"]
    waste = [each for each in waste if "Planted" in each["holder"]]
    assert len(waste) == len(planted)
    for field, (pattern, each) in planted.items():
        assert by_field(waste)[field]["pattern"] == pattern
        assert by_field(waste)[field]["bytes"] == pytest.approx(1000 * each, rel=0.01)


def test_a_field_retains_what_nothing_else_holds(dumps):
    holders = by_field(heap(dumps / "usual.hprof", "--json")["holders"])
    expected = {".LARGE": 9_000_016, ".chain": 1040_000, ".NOISE": 3 * 1016_000 + 16_000}
    for field, size in expected.items():
        assert holders[field]["retained_bytes"] == pytest.approx(size, rel=0.003)
    assert not {".first", ".second", ".weak"} & holders.keys()
    assert holders[".first (shared with others)"]["retained_bytes"] == 1_000_016


def test_a_baseline_shows_what_grew_and_no_string_is_printed(dumps):
    words = dumps / "usual-later.hprof", "--baseline", dumps / "usual.hprof"
    found, text = heap(*words, "--json"), heap(*words)
    assert found["growth"][0]["holder"] == "Planted.GROWS"
    assert found["growth"][0]["bytes"] == pytest.approx(3_000_000, rel=0.01)
    assert "Planted.GROWS grew most, by 2.86 MiB" in text
    assert "hunter2" not in text + json.dumps(found)


def test_a_gzipped_dump_gives_the_same(dumps, tmp_path):
    with (dumps / "usual.hprof").open("rb") as plain, gzip.open(tmp_path / "z", "wb", 1) as packed:
        shutil.copyfileobj(plain, packed)
    assert heap(tmp_path / "z", "--json") == heap(dumps / "usual.hprof", "--json")


def test_a_cut_or_damaged_dump_gets_a_message(dumps, tmp_path, monkeypatch):
    whole, chance, file = (dumps / "usual.hprof").read_bytes(), random.Random(1), tmp_path / "bad"
    for length in [20, 31, len(whole) - 9, *chance.sample(range(32, len(whole)), 5)]:
        file.write_bytes(whole[:length])
        with pytest.raises(UserError, match="cut short"):
            read_graph(file)
    refused = 0
    for _ in range(25):
        spoilt, at = bytearray(whole), chance.randrange(31, 3_000_000)
        spoilt[at : at + 40] = chance.randbytes(40)
        file.write_bytes(spoilt)
        try:
            assert census_of(read_graph(file)).total_bytes
        except UserError:
            refused += 1
    assert refused
    file.write_bytes(b"\x1f\x8b is not a dump")
    with pytest.raises(UserError, match="damaged"):
        read_graph(file)
    with pytest.raises(UserError, match="is neither a JVM's heap dump"):
        read_graph(Path(__file__))
    monkeypatch.setattr(hprof_file, "MAX_BYTES", 2**20)
    with pytest.raises(UserError, match="larger than the limit"):
        read_graph(dumps / "usual.hprof")


def test_a_snapshot_of_node(tmp_path):
    NODE.install()
    script = """
        class Light { arrays = new Map([[0, { data: new Uint8Array(2 ** 20) }]]) }
        class Column { light = new Light(); blocks = [Buffer.alloc(2 ** 18)] }
        class World {
          columns = Array.from({ length: 20 }, () => new Column())
          signs = Array.from({ length: 2000 }, () => Buffer.alloc(500, 'hunter2').toString())
          byPlayer = { Notch: Buffer.alloc(2 ** 20) }
          wasm = new WebAssembly.Memory({ initial: 64 })
        }
        globalThis.world = new World()
        require('v8').writeHeapSnapshot('heap')
    """
    subprocess.run([node_program(), "-e", script], cwd=tmp_path, check=True)
    found = heap(tmp_path / "heap", "--json")
    assert found["fields"]["Light.arrays"] == pytest.approx(20 * 2**20, rel=0.01)
    assert found["wasm_bytes"] == pytest.approx(4 * 2**20, rel=0.01)
    retained = by_field(found["holders"])["World.columns"]["retained_bytes"]
    assert retained == pytest.approx(25 * 2**20, rel=0.01)
    assert by_field(found["waste"])["World.signs"]["bytes"] == pytest.approx(1999 * 520, rel=0.01)
    assert "Notch" not in json.dumps(found)
    assert "hunter2" not in json.dumps(found)
    (tmp_path / "cut").write_bytes((tmp_path / "heap").read_bytes()[:-1000])
    with pytest.raises(UserError, match="cut short"):
        read_graph(tmp_path / "cut")
