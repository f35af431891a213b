"""The parity rule and its section, on made-up worlds of one chunk."""

import pytest

from tests.derived import study_of, table, write_summary, write_tables
from tests.kinds.chunkgen.attempts import config, store_attempt
from tests.sections import as_markdown
from tests.worlds.writing import stone_with, write_region
from tickbench.base import paths
from tickbench.kinds.chunkgen.section import parity_section
from tickbench.worlds import compare

pytestmark = pytest.mark.slow


def store_worlds(plan, worlds):
    """A server with no world for a repeat gets an invalid trial."""
    for trial in plan.trials.values():
        world = worlds[trial.server.name][trial.repeat - 1]
        folder = store_attempt(trial, **({} if world else {"full_chunks": 0}))
        write_region(folder / "regions", {(0, 0): world or stone_with(4000)})


def judged(plan):
    write_tables(plan)
    rows = {(row["server"], row["measure"]): row for row in table("parity")}
    return rows, as_markdown(parity_section(study_of(plan)))


def test_verdicts_by_measure(plan_of):
    def ores(*counts):
        return [stone_with(count, "coal_ore") for count in counts]

    worlds = {
        "base": ores(100, 120, 150),
        "noisy": ores(110, 160, 190),
        "ores": ores(900, 910, 920),
        "caves": [stone_with(900)] * 3,
        "once": ores(100, 900, 120),
        "invalid": [None] * 3,
    }
    plan = plan_of(config(worlds))
    store_worlds(plan, worlds)
    rows, section = judged(plan)
    assert {name: [rows[name, m]["verdict"] for m in ("state", "shape")] for name, _ in rows} == {
        "noisy": ["within", "within"],
        "ores": ["beyond", "within"],
        "caves": ["beyond", "beyond"],
        "once": ["inconclusive", "within"],
        "invalid": ["inconclusive", "inconclusive"],
    }
    row = rows["noisy", "state"]
    assert (row["pairs"], row["noise_pairs"], float(row["noise_max"])) == ("9", "3", 50 / 65536)
    assert "**beyond the noise** of base, in state and name." in section.findings[1]
    assert "1 of its 3 worlds" in section.findings[3]
    assert any("| minecraft:stone | minecraft:air |" in block for block in section.blocks)
    assert section.draw("terrain.parity-1.png").startswith(b"\x89PNG")


def test_a_damaged_world_is_reported_and_pairs_are_cached(plan_of, monkeypatch):
    good = stone_with(1)
    plan = plan_of(config(server_seeds={"othr": 1}))
    store_worlds(plan, {"base": [good] * 3, "other": [good, good[:-50], good]})
    rows, section = judged(plan)
    assert (rows["other", "state"]["verdict"], rows["other", "state"]["pairs"]) == ("within", "6")
    typo, damage = section.not_run
    assert "Did you mean 'other'?" in typo
    assert "other/default/r2" in damage.replace("\\\\", "/")
    assert "chunk 0,0" in damage

    [mended] = paths.TRIALS.glob("terrain/other/default/r2*/1/regions")
    write_region(mended, {(0, 0): good})
    monkeypatch.setattr(compare, "compare", None)
    assert judged(plan)[0]["other", "state"]["pairs"] == "9"


def test_different_games_and_single_repeats_get_no_verdict(plan_of):
    settings = config(["base", "other", "squid"], repeats=1)
    settings["servers"]["squid"] = {"type": "flying-squid"}
    plan = plan_of(settings)
    store_worlds(
        plan, {"base": [stone_with(1)], "other": [stone_with(900)], "squid": [stone_with(5)]}
    )
    rows, section = judged(plan)
    assert {(name, row["verdict"]) for (name, _), row in rows.items()} == {
        ("other", "inconclusive")
    }
    assert "two from the baseline" in section.findings[0]


def test_the_table_is_written_when_there_is_nothing_to_compare(plan_of):
    load = {"name": "mobs", "kind": "load", "servers": ["base"]}
    assert "parity" not in write_summary(plan_of(config() | {"experiments": [load]})).lower()
    rows, section = judged(plan_of(config()))
    assert {row["verdict"] for row in rows.values()} == {"inconclusive"}
    assert not section.blocks
