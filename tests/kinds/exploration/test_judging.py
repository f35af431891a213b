"""What is derived from made-up evidence of `exploration` attempts."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests.derived import (
    cells,
    comparisons_of,
)
from tests.sections import as_markdown
from tests.stand_ins.evidence import HOST
from tickbench.analysis.sections.published import published_blocks
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.kinds.exploration.procedure import directions
from tickbench.kinds.section import Section
from tickbench.planning.planner import make_plan
from tickbench.planning.sources import Sources
from tickbench.trials.attempts import Record, begin_attempt
from tickbench.trials.evidence import SAMPLE_COLUMNS

SPANS = {"join": (0, 4), "stand": (4, 8), "explore": (8, 16), "settle": (16, 20)}
AND_BACK = SPANS | {"explore": (8, 11), "turn": (11, 13), "walk back": (13, 16)}
WALKS = ("explore", "walk back")
STATUS = {"url": "http://127.0.0.1:1/", "heap": "heap", "capacity": "size", "ticks": "ticks"}
TELLING = {"type": "command", "command": ["unused"], "status": STATUS}
SILENT = {"type": "command", "command": ["unused"]}


def position(params, spans, index, moment, sent_home):
    """`sent_home` is when the second bot is put back at the spawn."""

    def blocks(t):
        there, back = (np.interp(t, spans.get(p, (99, 100)), (0, 1)) for p in WALKS)
        return (there - back) * params["steps"] * params["step_blocks"]

    gone = blocks(moment) - (blocks(sent_home) if index == 1 and moment >= sent_home else 0)
    dx, dz = directions(params["players"])[index]
    return [500 + dx * gone, 70, -300 + dz * gone]


def store(
    trial,
    heap=100,
    chunks=200,
    resent=0,
    last_chunk=9,
    last_sample=25,
    failure=None,
    sent_home=99,
    chat=(),
    spans=None,
):
    """Each bot has 64 chunks until it walks. Memory peaks at 12 s, and again after the end."""
    fields = {"kind": "exploration", "server": {}, "run": "", "versions": {}, "started": 0}
    spans = (AND_BACK if trial.params["walk_back"] else SPANS) | (spans or {})
    record = Record(
        trial=trial.id, params=trial.params, host=HOST, spans=spans, failure=failure, **fields
    )
    folder = begin_attempt(trial, record).folder
    heap += trial.repeat / 10
    mib = {t: heap * {12: 2, 22: 9}.get(t, 1) for t in range(25)}
    rows = [f"{t},0,{3 * size},0,0,0,0" for t, size in mib.items()]
    (folder / "samples.csv").write_text("\n".join([",".join(SAMPLE_COLUMNS), *rows]))
    rows = [f"{t},{mib[t] * 2**20},{2**29},{15 * t}" for t in range(last_sample)]
    (folder / "status.csv").write_text(
        "\n".join(["time,heap_used,heap_capacity,tick_count", *rows])
    )
    bots = [f"explorer{index}" for index in range(trial.params["players"])]
    events = [{"event": "viewed", "time": 2 + n / 2, "bot": bot} for n, bot in enumerate(bots)]
    events.append({"event": "viewed", "time": 10, "bot": bots[0]})
    for t in range(25):
        held = chunks if t >= last_chunk else 64
        counts = {"packets": t, "chunks": held, "chunk_packets": held + resent}
        counts |= {"chunk_bytes": 1000 * held, "bytes": 2**20}
        by_bot = {key: dict.fromkeys(bots, count) for key, count in counts.items()}
        by_bot["positions"] = {
            bot: position(trial.params, spans, n, t, sent_home) for n, bot in enumerate(bots)
        }
        events.append({"event": "status", "time": t, **by_bot})
    events += [{"event": "chat", "time": t, "bot": bots[0], "text": text} for t, text in chat]
    (folder / "bots.log").write_text("\n".join(map(json.dumps, events)))


@pytest.fixture
def judge(plan_of):
    def judged(old=None, new=None, servers=(TELLING, TELLING), **params):
        experiment = {"name": "e", "kind": "exploration", "servers": ["old", "new"]}
        named = dict(zip(experiment["servers"], servers, strict=True))
        plan = plan_of({"servers": named, "experiments": [experiment | {"params": params}]})
        for trial in plan.trials.values():
            store(trial, **{"old": old, "new": new}[trial.server.name] or {})
        (comparison,) = comparisons_of(plan)
        return comparison

    return judged


def test_heap_capacity_and_rss_are_kept_apart(judge):
    comparison = judge(new={"heap": 50})
    assert (comparison.verdict, comparison.metric.column) == ("better", "heap_settled_mib")
    expected = {
        **{"heap_settled_mib": 50.1, "heap_peak_mib": 100.2, "capacity_peak_mib": 512},
        **{"rss_settled_mib": 150.3, "rss_peak_mib": 300.6, "views_s": 3.5, "tps_exploring": 15},
        **{"chunks": 800, "chunk_bytes": 800_000, "received_mib": 4},
    }
    figures = comparison.cell.figures[0]
    assert {key: figures[key] for key in expected} == pytest.approx(expected)


def test_rss_decides_when_one_server_cannot_tell_its_heap(judge):
    assert judge(servers=(TELLING, SILENT)).metric.column == "rss_settled_mib"


@pytest.mark.parametrize(("chunks", "verdict"), [(190, "broken"), (198, "better"), (300, "better")])
def test_less_terrain_is_no_saving(judge, chunks, verdict):
    comparison = judge(new={"heap": 50, "chunks": chunks})
    assert comparison.verdict == verdict
    assert ("760 distinct chunks against" in str(comparison.objection)) == (verdict == "broken")


def test_chunks_must_come_again_on_the_way_back(judge):
    assert judge(old={"resent": 130}, new={"heap": 50}, walk_back=True).verdict == "broken"


def test_chunks_that_still_arrive_at_the_end_give_a_warning(judge):
    comparison = judge(new={"last_chunk": 20})
    assert not comparison.baseline.valid[0].assessment.warnings
    assert "still arriving" in comparison.cell.valid[0].assessment.warnings[0]


def test_the_partial_peak_of_a_failed_attempt_is_not_compared(judge):
    comparison = judge(new={"heap": 1, "failure": "the server crashed"})
    assert (comparison.verdict, comparison.ratio.value) == ("inconclusive", None)
    assert [each.assessment.figures for each in comparison.cell.outcomes] == [{}] * 3


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"chunks": 64}, "explorer0 (and 3 more) got no new chunk in 128 blocks"),
        ({"last_sample": 10}, "gave no 'heap' as the bots settled"),
    ],
)
def test_evidence_that_proves_too_little(judge, fault, reason):
    outcome = judge(new=fault).cell.outcomes[0]
    assert outcome.status == "invalid"
    assert reason in outcome.reason


@pytest.mark.parametrize(
    ("fault", "params", "reason"),
    [
        ({"sent_home": 13}, {}, "explorer1 died or was moved: it was 80 blocks astray"),
        ({"sent_home": 18}, {"players": 7}, "explorer1 died or was moved: it was 128 blocks"),
        ({"sent_home": 9.5}, {"walk_back": True}, "explorer1 died or was moved: it was 64 blocks"),
        ({"sent_home": 14.5}, {"walk_back": True}, "explorer1 died or was moved: it was 64 blocks"),
        ({"chat": [(6, "death.attack.inWall (explorer2)")]}, {"steps": 0}, "explorer2 died (death"),
        (
            {"sent_home": 13, "chat": [(13, "death.attack.mob (explorer1, Zombie)")]},
            {},
            "explorer1 died (death.attack.mob)",
        ),
    ],
)
def test_a_bot_that_dies_makes_its_trial_invalid(judge, fault, params, reason):
    comparison = judge(new=fault, **params)
    assert comparison.baseline.outcomes[0].status == "ok"
    assert comparison.cell.outcomes[0].status == "invalid"
    assert reason in comparison.cell.outcomes[0].reason


@pytest.mark.parametrize(
    "harmless",
    [
        {"sent_home": 8.5},
        {"sent_home": 22, "chat": [(22, "death.attack.drown (explorer1)")]},
        {"chat": [(9, "death.attack.player (Rex, explorer1)")]},
        {"spans": {"stand": (7.1, 7.2), "explore": (7.2, 10)}},
    ],
    ids=["two steps undone", "after the end", "another's death", "no status during the stand"],
)
def test_what_is_not_taken_for_a_death(judge, harmless):
    outcome = judge(new=harmless, step_seconds=0.08).cell.outcomes[0]
    assert outcome.status == "ok", outcome.reason


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"compression_level": 1}, "has no compression level"),
        ({"steps": 100_000, "step_seconds": 1}, "the limit is a day"),
    ],
)
def test_parameters_that_are_refused(judge, params, message):
    with pytest.raises(UserError, match=message):
        judge(**params)


def test_the_memory_study_sets_published_figures_beside_each_seed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sources = Sources(files=[paths.WORKFLOW / "config" / "memory-study.yaml"])
    with pytest.raises(UserError, match=r"there is no folder \S+baseline"):
        make_plan(sources)
    for name in ("baseline", "optimised"):
        Path("checkouts", name).mkdir(parents=True)
        Path("checkouts", name, "wrangler.jsonc").write_text(name)
    plan = make_plan(sources)
    far = next(each for each in plan.experiments if each.name == "exploring-far")
    assert far.servers == ["baseline", "optimised", "baseline-again"]
    store(next(t for t in plan.trials.values() if t.cell.startswith("exploring-far/optimised")))
    blocks = published_blocks(far.published, cells(plan, plan.experiments.index(far)))
    shown = as_markdown(Section("", blocks=blocks)).blocks[1]
    assert "1789195700909824175 | optimised | peak capacity, MiB | 512 | 155.94 |" in shown
    assert "1789200079352125165 | optimised | peak capacity, MiB | no valid trial | 161.94" in shown
