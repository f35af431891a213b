"""Results that a release stored open whole, wherever they are."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from tests.derived import table
from tests.released.conftest import SAMPLES
from tickbench.analysis.next_trials import current_plan, pending_trials
from tickbench.analysis.results import Results
from tickbench.base.digests import stamps_of
from tickbench.base.errors import UserError
from tickbench.cli import make_app
from tickbench.kinds.registry import KINDS
from tickbench.planning.runs import Run
from tickbench.planning.sources import Sources
from tickbench.profiling import rules
from tickbench.system.host import Host

RATES, INTERVALS = ("tps", "client_tps", "own_tps"), ("ci_low", "ci_high", "repeats_needed")


def report(*arguments):
    return CliRunner().invoke(make_app(["report"]), ["report", *arguments], catch_exceptions=False)


def stored_tables(folder):
    return {file.stem: table(file.stem, folder) for file in folder.glob("tables/*.csv")}


def in_todays_terms(name, row, is_format_1):
    """Format 1's TPS could exceed 20, and its intervals did not go by rounds."""
    if not is_format_1:
        return row
    rates = {key: str(min(20, float(row[key]))) for key in RATES if row.get(key)}
    old = INTERVALS if name == "verdicts" else ()
    return {key: value for key, value in (row | rates).items() if key not in old}


def assert_whole(stored, folder):
    """Later releases may add columns, warnings and levels of a profile. Processors round apart."""
    made, is_format_1 = stored_tables(folder), "minutes_needed" not in stored["verdicts"][0]
    levels = {row["level"] for row in stored["profiles"]}
    made["profiles"] = [row for row in made["profiles"] if row["level"] in levels]
    assert {"trials", "verdicts", "capacity", "parity", "profiles"} <= stored.keys() <= made.keys()
    for name, rows in stored.items():
        for row, new in zip(rows, made[name], strict=True):
            old = in_todays_terms(name, row, is_format_1)
            for warning in filter(None, old.get("warnings", "").split("; ")):
                # Drift is now that of the usual tick, without the freezes.
                assert warning in new["warnings"] or "drifted" in old["warnings"]
            for key in (key for key in old if new[key] != old[key] and key != "warnings"):
                assert float(new[key]) == pytest.approx(float(old[key]), rel=1e-9), (name, key)


def read_only_copy(results):
    """With no cached figures, so that all of them come from the evidence."""
    for cached in [*results.rglob("reduced.json"), *results.glob("parity/*/*")]:
        cached.unlink()
    moved = results.rename("sent to mé")
    for path in [moved, *moved.rglob("*")]:
        path.chmod(0o555 if path.is_dir() else 0o444)
    return moved


@pytest.mark.slow
def test_a_read_only_sample_gives_its_own_tables(sample, no_charts):
    stored, copy = stored_tables(sample), read_only_copy(sample)
    before = stamps_of(copy)
    report(str(copy), "--out", "out")
    assert_whole(stored, Path("out"))
    assert stamps_of(copy) == before
    assert not Path("cache").exists()
    count = len(stored["trials"])
    assert f"Of {count} trials: {count} ok" in Path("out/SUMMARY.md").read_text(encoding="utf-8")


def test_the_newest_sample_has_every_kind_of_its_release(unpack):
    assert {row["kind"] for row in table("trials", unpack(SAMPLES[-1]))} == KINDS.keys() - {"soak"}


@pytest.mark.slow
def test_the_released_tour_gives_its_own_tables(shared, unpack, no_charts, monkeypatch):
    # Its release took a few samples of parked workers for work. All else must be as it was.
    today = rules.with_defaults(rules.Profiling())
    kept = [rule for rule in today.rules if rule.within != ["Unsafe.park"]]
    monkeypatch.setattr(rules, "_defaults", lambda: today.model_copy(update={"rules": kept}))
    results = unpack(shared / "released/format-1.tar.xz")
    stored = stored_tables(results)
    report(str(read_only_copy(results)), "--out", "out")
    assert (len(stored["trials"]), len(stored["verdicts"])) == (51, 10)
    assert_whole(stored, Path("out"))


@pytest.mark.slow
def test_a_zip_file_and_the_folder_itself(sample, no_charts):
    stored = stored_tables(sample)
    shutil.make_archive("sent", "zip", ".", "results")
    with pytest.raises(UserError, match="--out DIR"):
        report("sent.zip")
    report("sent.zip", "--out", "out")
    assert_whole(stored, Path("out"))
    shutil.rmtree(sample / "tables")
    report()
    assert_whole(stored, sample)


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent", "There is no folder"), ("empty", "has no run.json"), ("a.zip", "as a zip file")],
)
def test_what_is_no_results_folder_is_refused(unpack, name, message):
    Path("empty").mkdir()
    Path("a.zip").write_text("text")
    with pytest.raises(UserError, match=message):
        report(name, "--out", "out")


def test_trials_of_an_older_method_are_measured_again_and_still_shown(sample, monkeypatch):
    config = yaml.safe_load(Path(__file__).with_name("sample.yaml").read_bytes())
    # The stand-in's jar, the plugins and the repository are not in the sample.
    names = {row["experiment"] for row in table("trials", sample)} - {
        "split",
        "costs",
        "blame",
        "commits",
    }
    config["experiments"] = [each for each in config["experiments"] if each["name"] in names]
    del config["servers"]["with-plugins"], config["servers"]["fork"]
    config["servers"]["one"]["heap"] = "512 mb"
    sources = Sources(overrides=config)
    finished = {key for key in Run.stored().plan.trials if key.split("/")[0] in names}

    record = json.loads(next(sample.rglob("attempt.json")).read_bytes())
    monkeypatch.setattr("tickbench.system.host._own_site", lambda: "another")
    elsewhere = current_plan(sources)
    assert pending_trials(elsewhere).keys() == elsewhere.trials.keys()
    monkeypatch.setattr("tickbench.system.host._own_site", lambda: Host(**record["host"]).site)
    plan = current_plan(sources)
    assert pending_trials(plan).keys() == plan.trials.keys()
    assert {each.outcome.trial.id for each in Results(plan).older} == finished
