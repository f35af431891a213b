import json
import struct
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from kernels.bench import storage as storage_bench
from kernels.bench import timing
from kernels.bench.cli import main
from kernels.storage import CELLS, WIDTHS, Light, Sections
from kernels.storage.light import LAYOUTS, levels_of
from tests.derived import write_tables
from tests.sections import as_markdown
from tests.worlds.writing import Raw, block, chunk, section, stone_with, write_region
from tickbench.analysis.benchmarks import stored_benchmarks
from tickbench.analysis.sections.kernels import kernel_sections
from tickbench.base.errors import UserError
from tickbench.report.markdown import line
from tickbench.workflow.benchmarks import run_benchmark
from tickbench.worlds.layout import region_folder
from tickbench.worlds.sample import sample_world

PALETTE_SIZES = (1, 2, 3, 4, 5, 16, 17, 256, 257, 4096)
STORAGE = {"name": "held", "kind": "kernels", "benchmarks": ["storage"]}
TERRAIN = {
    "name": "terrain",
    "kind": "chunkgen",
    "servers": ["flying-squid"],
    "repeats": 1,
    "params": {"radius": 16, "warmup_radius": 0, "share": True},
}


def sections_with(sizes, random):
    palettes = (random.choice(2**16, size, replace=False) for size in sizes)
    return np.array([random.permutation(np.resize(each, CELLS)) for each in palettes], np.uint16)


def light_array(content):
    return Raw(7, struct.pack(">i", len(content)) + content)


def assert_follows_an_array(store, model, batches, random):
    for places, values in batches:
        store.write(places, values)
        for place, value in zip(places, values, strict=True):
            model.flat[place] = value
        probes = np.concatenate([places, random.integers(model.size, size=500)])
        assert np.array_equal(store.read(probes), model.take(probes))
        assert np.array_equal(store.decode(), model)


@pytest.fixture
def sample(tmp_path, monkeypatch):
    monkeypatch.setattr(timing, "MOST_ROUNDS", 2)
    monkeypatch.setattr(storage_bench, "ACCESSES", 1000)
    lit = section(1, [block("air")]) | {"SkyLight": light_array(b"\xff" * 2048)}
    dim = section(2, [block("air")]) | {"SkyLight": light_array(b"\xf0" * 2048)}
    chunks = {(0, 0): stone_with(9), (1, 0): chunk(lit, dim), (2, 0): chunk(lit)}
    sample_world(write_region(tmp_path / "region", chunks), 9).save(tmp_path / "s.npz", "=<w>")
    return tmp_path / "s.npz"


@pytest.mark.slow
def test_a_section_takes_the_narrowest_width_of_its_layout():
    states = sections_with(PALETTE_SIZES, np.random.default_rng(0))
    stores = {layout: Sections(states, layout) for layout in WIDTHS}
    assert stores["packed"].bits.tolist() == [0, 1, 2, 2, 4, 4, 8, 8, 16, 16]
    assert stores["bytes"].bits.tolist() == [0, *[8] * 7, 16, 16]
    palettes = 2 * sum(PALETTE_SIZES[:-2])
    assert stores["packed"].nbytes == 512 + 2 * (1024 + 2048 + 4096 + 8192) + palettes
    assert stores["bytes"].nbytes == 7 * 4096 + 2 * 8192 + palettes
    assert stores["dense"].nbytes == states.nbytes


@pytest.mark.slow
@pytest.mark.parametrize("layout", WIDTHS)
@pytest.mark.parametrize("seed", range(4))
def test_sections_follow_an_array_as_their_palettes_grow(layout, seed):
    random = np.random.default_rng(seed)
    model = sections_with(random.permutation(PALETTE_SIZES), random)
    store = Sections(model, layout)
    assert np.array_equal(store.decode(), model)
    # In even seeds few cells are written, again and again, which leaves unused palette entries.
    cells = CELLS if seed % 2 else 3
    batches = (
        (
            CELLS * random.integers(len(model), size=count) + random.integers(cells, size=count),
            random.integers(2**16, size=count),
        )
        for count in (0, 1, 5, 10, 30, 100, 1000, 6000)
    )
    assert_follows_an_array(store, model, batches, random)
    assert set(store.bits) == {16}


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(4))
def test_light_follows_an_array(layout, seed):
    random = np.random.default_rng(seed)
    model = np.repeat(random.choice([0, 7, 15], 40), CELLS).reshape(-1, CELLS)
    model[:5] = random.integers(16, size=(5, CELLS))
    model[5, -1] ^= 1
    counts = (0, 1, 5, 20, 2000)
    batches = ((random.integers(model.size, size=n), random.integers(16, size=n)) for n in counts)
    assert_follows_an_array(Light(model, layout), model, batches, random)


@pytest.mark.slow
def test_light_is_shared_until_it_changes():
    levels = np.full((10, CELLS), 15)
    light = Light(levels, "shared")
    assert (light.nbytes, Light(levels, "apart").nbytes) == (2048, 20480)
    restore = light.checkpoint()
    light.write([0], [15])
    assert light.shared == 10
    light.write([0], [14])
    assert (light.shared, light.nbytes) == (9, 4096)
    restore()
    assert light.shared == 10 and np.array_equal(light.decode(), levels)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda light: light.read([CELLS]), "places must be whole numbers from 0 to 4,095"),
        (lambda light: light.read([-1]), "places must"),
        (lambda light: light.read([0.5]), "places must"),
        (lambda light: light.write([0], [16]), "values must"),
        (lambda light: light.write([0, 1], [1]), "one value for each place"),
        (lambda light: light.decode([1]), "rows must"),
        (lambda _: Sections([[0] * 4095]), "rows of 4,096"),
        (lambda _: Sections([[0] * CELLS], "tight"), "one of dense, bytes, packed"),
    ],
)
def test_refuses_what_would_leave_the_arena(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse(Light([[0] * CELLS]))


@pytest.mark.slow
def test_a_sample_has_the_sections_and_light_of_full_chunks_only(tmp_path):
    blocks = section(0, [block("stone"), block("air")], [1] * 5 + [0] * 4091)
    above = {"Y": Raw(1, b"\x01"), "SkyLight": light_array(b"\x21" * 2048)}
    unfinished = chunk(section(0, [block("dirt")]), Status="minecraft:noise")
    chunks = {(0, 0): chunk(blocks | {"BlockLight": light_array(b"")}, above), (1, 0): unfinished}
    found = sample_world(write_region(tmp_path, chunks), 9)
    assert found.chunks == 1
    assert found.states.tolist() == [[0] * 5 + [1] * 4091]
    assert levels_of(found.light).tolist() == [[1, 2] * 2048]

    write_region(tmp_path, {(1, 0): unfinished})
    with pytest.raises(UserError, match="no full chunk"):
        sample_world(tmp_path, 9)
    write_region(tmp_path, {(3, 0): chunk(blocks | {"SkyLight": light_array(b"12")})})
    with pytest.raises(UserError, match="chunk 3,0: a light array has 2 bytes"):
        sample_world(tmp_path, 9)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["paper-26.1.2", "v1.13.2", "v1.16"])
def test_real_worlds_round_trip(name, shared):
    regions = region_folder(shared / "worlds" / name)
    found = sample_world(regions, 20)
    assert found.chunks == 20 and len(found.light) >= 20
    assert np.array_equal(found.states, sample_world(regions, 20).states)
    for layout in WIDTHS:
        assert np.array_equal(Sections(found.states, layout).decode(), found.states)
    for layout in LAYOUTS:
        levels = levels_of(found.light)
        assert np.array_equal(Light(levels, layout).decode(), levels)


@pytest.mark.slow
def test_the_figures_reach_the_report(sample, plan_of):
    plan = plan_of({"experiments": [TERRAIN, STORAGE | {"world_from": "terrain"}]})
    (file,) = plan.benchmark_files.values()
    assert main(["storage", "--sample", str(sample), "--out", str(file)]) == 0
    write_tables(plan)
    (section,) = kernel_sections(stored_benchmarks(plan))
    assert line(section.title) == "Chunk storage: terrain on flying-squid"
    made = as_markdown(section)
    assert "10.7 KiB dense, 1.34 KiB byte-indexed and 0.170 KiB packed" in made.findings[0]
    assert "2 of 3 saved light arrays" in made.findings[1] and "saves 33%" in made.findings[1]
    rows = pl.read_csv("results/tables/kernel_storage.csv").filter(pl.col("bits") == 1)
    assert set(rows["world"]) == {"terrain on flying-squid"}
    assert rows["bytes"].to_list() == [8192, 4100, 516]


@pytest.mark.slow
@pytest.mark.parametrize("store", [Sections, Light])
@pytest.mark.parametrize("method", ["_decode", "_read", "_write"])
def test_one_wrong_cell_fails_the_command(store, method, sample, monkeypatch, capsys):
    correct = getattr(store, method)

    def spoiled(self, where, values):
        if method == "_write":
            values = np.append(values[:-1], values[-1] ^ 1)
        correct(self, where, values)
        values.flat[-1] ^= 1

    monkeypatch.setattr(store, method, spoiled)
    out = sample.with_name("out.json")
    assert main(["storage", "--sample", str(sample), "--out", str(out)]) == 1
    assert "Wrong result" in capsys.readouterr().err and not out.exists()


def test_the_command_refuses_what_is_no_sample(tmp_path, capsys):
    (tmp_path / "s.npz").write_text("text")
    with pytest.raises(SystemExit):
        main(["storage", "--sample", str(tmp_path / "s.npz"), "--out", str(tmp_path / "o.json")])
    assert "is not a sample of a world" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({}, "needs either 'world' or 'world_from'"),
        ({"world": ".", "world_from": "terrain"}, "needs either"),
        ({"world": ".", "benchmarks": ["push"]}, "'storage' is not among its benchmarks"),
        ({"world": "."}, "is not a Java Edition world"),
        ({"world_from": "terain"}, "Did you mean 'terrain'"),
    ],
)
def test_config_mistakes_are_named(entry, message, plan_of):
    with pytest.raises(UserError, match=message):
        plan_of({"experiments": [TERRAIN, STORAGE | entry]})


def test_a_changed_world_is_measured_again(plan_of):
    def files_for(blocks):
        write_region(Path("my world/region"), {(0, z): stone_with(1) for z in range(blocks)})
        return plan_of({"experiments": [STORAGE | {"world": "my world"}]}).benchmark_files

    assert files_for(1) == files_for(1) != files_for(2)


@pytest.mark.slow
def test_the_summary_follows_when_the_world_was_not_made(plan_of):
    plan = plan_of({"experiments": [TERRAIN, STORAGE | {"world_from": "terrain"}]})
    ((stem, benchmark),), (trial,) = plan.benchmarks.items(), plan.trials.values()
    assert benchmark.world.trial == trial.id
    run_benchmark(plan, stem)
    (made,) = map(as_markdown, kernel_sections(stored_benchmarks(plan)))
    assert "which has left none" in made.not_run[0] and not made.findings


@pytest.mark.slow
def test_the_workflow_measures_a_generated_world_once(project):
    servers = {"flying-squid": {"type": "flying-squid"}}
    project.configure(TERRAIN, STORAGE | {"world_from": "terrain"}, servers=servers)
    project.run()
    (file,) = (project.folder / "results/kernels").glob("*.json")
    measured = json.loads(file.read_bytes())
    # Its generator fills 16 sections of each chunk with full sky light.
    assert measured["chunks"] == 9 and measured["uniform_light"] == 9 * 16
    assert "## Chunk storage: terrain on flying-squid" in project.summary
    assert "Nothing to be done" in project.run("-n")
