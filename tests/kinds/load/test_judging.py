"""What evidence makes of a trial."""

import json
import random
import re

import pytest

from tests.derived import (
    outcomes_of,
)
from tests.project import load
from tests.servers.test_reports import health
from tests.stand_ins.evidence import store_attempt
from tickbench.analysis.reduce import reduce_attempt
from tickbench.kinds.load.groups import lay_out
from tickbench.kinds.load.params import LoadParams
from tickbench.servers.dialect import dialect_named
from tickbench.trials.settings import Checks

STUDY = {"groups": 16, "bots_per_group": 2, "spacing": 1920, "expect_regions": 16}


@pytest.fixture
def judge(plan_of):
    def outcome(server="minestom", params=None, checks=None, **evidence):
        server = {"type": server} if isinstance(server, str) else server
        experiment = load("e", ["s"], **{"mobs": 100} | (params or {}))
        types = {"no-bean": {"extends": "paper", "download": "parent", "tick_bean": False}}
        keys = {"experiments": [experiment], "checks": checks, "server_types": types}
        plan = plan_of({"servers": {"s": server}} | keys)
        store_attempt(next(iter(plan.trials.values())), **evidence)
        return outcomes_of(plan)[-1]

    return outcome


@pytest.fixture
def study_log(shared):
    def messages(name):
        text = (shared / "study/console" / name).read_text(encoding="utf-8")
        return [dialect_named("vanilla").message(line) for line in text.splitlines()]

    return messages


def test_figures_come_from_the_window(judge):
    outcome = judge("flying-squid", tick_ms=80)
    figures = outcome.assessment.figures
    assert (outcome.status, outcome.assessment.warnings) == ("ok", [])
    expected = {"tps": 12.5, "client_tps": 12.5, "mspt_mean": 80, "mspt_p99": 80, "instability": 0}
    expected |= {"cores_busy": 1, "bot_cores": 0.2, "foreign_cores": 0, "rss_peak_mib": 500}
    assert {key: figures[key] for key in expected} == pytest.approx(expected, abs=1e-6)


def test_the_shortfall_that_counts_is_settable(judge):
    assert judge(counted=[98]).status == "ok"
    assert "only 97 of 100 mobs" in judge(counted=[97]).reason
    assert judge(counted=[97], checks={"mob_shortfall": 0.05}).status == "ok"


@pytest.mark.parametrize(
    ("evidence", "warning"),
    [
        ({"late_tick_ms": 20}, "drifted from 10.0 to"),
        ({"cores": (1, 0.95, 0, 1.95)}, "the bots were saturated at 0.950 cores"),
        ({"cores": (1, 0.2, 0, 1.9)}, "other programs used 0.700 cores"),
        ({"core_speed": 20, "steal": 0.4}, "host withheld 0.400 cores"),
    ],
)
def test_noise_is_a_warning_and_the_trial_counts(judge, evidence, warning):
    outcome = judge("flying-squid", **evidence)
    assert outcome.status == "ok"
    (only,) = outcome.assessment.warnings
    assert warning in only


def test_bots_with_a_backlog_are_blamed_and_not_the_trace(judge):
    outcome = judge("flying-squid", tick_ms=10, group_tps={0: 70})
    assert outcome.status == "invalid"
    assert outcome.reason.startswith("the bots had fallen behind, and heard of 70 ticks a second")
    assert outcome.assessment.figures["mspt_mean"] == pytest.approx(10)


@pytest.mark.parametrize("tps", [25, 36.6, 195_056])
@pytest.mark.parametrize("server", ["flying-squid", "folia"])
def test_a_backlog_gives_no_tick_rate(judge, server, tps):
    outcome = judge(server, group_tps={0: tps})
    assert "the bots had fallen behind" in outcome.reason
    assert "client_tps" not in outcome.assessment.figures


@pytest.mark.parametrize("server", ["flying-squid", "folia"])
def test_a_steady_backlog_is_not_the_servers_slowness(judge, server):
    outcome = judge(server, group_tps={0: 17}, report=health([(10, 20, 5)]))
    assert "they heard of 17.0 ticks a second, where the server made 20.0" in outcome.reason
    assert "client_tps" not in outcome.assessment.figures


def test_saturated_bots_give_a_low_rate_only_if_the_server_confirms_it(judge):
    slow = {"group_tps": {0: 12}, "cores": (1, 0.99, 0, 2)}
    untraced = {"type": "no-bean", "minecraft": "1.21.11"}
    rates = "TPS from last 1m, 5m, 15m: {}, 20.0, 20.0".format
    assert "12.0 TPS that they heard may be" in judge(untraced, report=[rates(20.0)], **slow).reason
    assert judge(untraced, report=[rates(12.2)], **slow).status == "ok"
    assert judge(untraced, report=[rates(20.0)], group_tps={0: 12}).status == "ok"
    assert judge("folia", report=health([(80, 12, 5)]), **slow).status == "ok"


def test_a_region_with_no_player_is_not_counted(judge):
    report = health([(10, 20, 5), (1, 20, 0)])
    report[-1] = re.sub(r"Players: \d+", "Players: 0", report[-1])
    assert judge("folia", {"expect_regions": 1}, report=report).status == "ok"


def test_regions_are_timed_where_players_are_and_within_the_window(judge):
    early, late = health([(80, 11, 5)]), health([(9, 20, 5), (60, 15, 5)])
    late[-1] = re.sub(r"Players: \d+", "Players: 0", late[-1])
    outcome = judge("folia", report=early)
    batch = {"purpose": "report", "sender": "console", "time": 116, "commands": [], "replies": late}
    with (outcome.attempt.folder / "commands.jsonl").open("a") as file:
        file.write(f"\n{json.dumps(batch)}")
    figures = reduce_attempt(outcome.trial, outcome.attempt, Checks()).assessment.figures
    assert outcome.assessment.figures["worst_group_mspt"] == 80
    assert (figures["worst_group_mspt"], figures["worst_region_tps"]) == (9, 20)


def test_sprinted_ticks_do_not_raise_the_servers_own_rate(judge):
    report = ["TPS from last 1m, 5m, 15m: 44.1, 25.0, 21.0"]
    assert judge("paper", report=report).assessment.figures["own_tps"] == 20


def test_far_pens_in_a_users_world_are_named_as_a_possible_cause(judge, tmp_path):
    (world := tmp_path / "mine").mkdir()
    (world / "level.dat").write_bytes(b"")
    for counted, is_named in (([100], False), ([0], True)):
        found = judge({"type": "folia", "world": str(world)}, counted=counted).assessment
        assert ("'far_from_spawn: false'" in str(found.warnings)) == is_named


def test_no_rate_is_above_twenty(judge):
    assert judge("flying-squid", group_tps={0: 20.05}).assessment.figures["client_tps"] == 20


def test_a_server_that_stood_still_between_ticks_has_a_long_tick(judge):
    found = judge("flying-squid", stopped=(105, 110)).assessment
    assert found.figures["mspt_max"] == pytest.approx(5010, abs=51)
    assert found.figures["mspt_mean"] == pytest.approx(10 + 5000 / 300, rel=0.02)
    assert "the server stalled for" in found.warnings[0]


def test_a_warm_up_that_never_settled_is_marked(plan_of):
    plan = plan_of(
        {
            "servers": {"s": {"type": "flying-squid"}},
            "experiments": [load("e", ["s"], warmup="settled")],
        }
    )
    for costs, is_marked in (("40 30 20 15 10", True), ("40 11 10 10 10", False)):
        folder = store_attempt(next(iter(plan.trials.values())))
        (folder / "warmup.csv").write_text("\n".join(["cpu_ms_per_tick", *costs.split()]))
        assert ("had not settled" in str(outcomes_of(plan)[-1].assessment.warnings)) == is_marked


def test_damaged_evidence_makes_a_trial_invalid(judge, plan_of):
    outcome = judge()
    (outcome.attempt.folder / "samples.csv").write_text("time\n1")
    (outcome.attempt.folder / "reduced.json").write_text("{")
    plan = plan_of(
        {"servers": {"s": {"type": "minestom"}}, "experiments": [load("e", ["s"], mobs=100)]}
    )
    assert "its evidence is damaged" in outcomes_of(plan)[0].reason


def test_thread_counts_must_be_said_back(judge, shared):
    real = (shared / "servers/paper-26.1.2/first-start.log").read_text(encoding="utf-8")
    console = real.encode("ascii", "replace").decode().splitlines()
    assert judge({"type": "paper", "chunk_threads": 4}, console=console).status == "ok"
    wrong = judge({"type": "paper", "chunk_threads": 2}, console=console)
    assert "set to 2, but the server says: Paper is using 4 worker threads" in wrong.reason
    assert (
        "no console line matches" in judge({"type": "folia", "threads": 2}, console=console).reason
    )


def test_an_untraced_server_is_measured_by_its_own_figures(judge, study_log):
    old = {"type": "no-bean", "minecraft": "1.21.11"}
    found = judge(old, report=study_log("paper_4800_overloaded.log")).assessment
    assert found.tick_source == "the server's own report"
    assert "mspt_mean" not in found.figures
    assert 200 < found.figures["own_mspt"] < 450
    assert "expected a report in reply to 'tps', but saw 'Eh?'" in judge(old, report=["Eh?"]).reason


def test_folia_is_judged_by_its_worst_group_and_has_no_instability(judge, study_log):
    report = study_log("folia_16_regions.log")
    report = [
        line.replace("Lowest Region TPS: 20.00", "Lowest Region TPS: 4.10") for line in report
    ]
    params = STUDY | {"mobs": 1600}
    outcome = judge("folia", params, report=report, group_tps={3: 4})
    figures = outcome.assessment.figures
    assert (outcome.status, outcome.assessment.tick_source) == ("ok", "pooled trace")
    assert (figures["tps"], figures["regions"]) == (pytest.approx(4), 16)
    assert figures["worst_region_tps"] <= figures["median_region_tps"]
    assert "instability" not in figures


def test_the_studys_unsound_runs_are_rejected(judge, study_log, shared):
    runs = json.loads((shared / "study/published.json").read_bytes())["load_runs"]
    no_villagers = next(run for run in runs if run["note"] == "no villagers spawned")
    outcome = judge(
        "folia",
        STUDY | {"mobs": no_villagers["villagers_target"]},
        report=study_log("folia_invalid_no_villagers.log"),
        counted=[0] * 16,
    )
    assert "only 0 of 1,600 mobs" in outcome.reason

    for run in (run for run in runs if run["bots_kicked"]):
        outcome = judge(
            "folia",
            STUDY | {"mobs": run["villagers_target"]},
            report=study_log("folia_9600_bots_kicked.log"),
            counted=[],
            kicked=run["bots_kicked"],
        )
        assert f"(and {run['bots_kicked'] - 1} more) left" in outcome.reason
        assert "counted for 0 of 16 groups" in outcome.reason
        assert "of 32 players online" in outcome.reason

    outcome = judge(
        "folia", STUDY | {"mobs": 4800}, report=study_log("folia_1_region_thousands.log")
    )
    assert outcome.reason == "expected 16 regions, but the server had 1"


def test_pens_hold_every_mob_and_never_overlap():
    chance = random.Random(5)
    for _ in range(60):
        size = chance.randint(2, 64)
        params = LoadParams(
            groups=chance.randint(1, 12),
            mobs=chance.randint(0, 60),
            pen_size=size,
            spacing=size + 2 + chance.choice([0, 1, 999]),
        )
        boxes, summoned = [], 0
        for pen in lay_out(params):
            x0, y0, z0, x1, y1, z1 = map(int, pen.build_commands()[0].split()[1:7])
            assert (x1 - x0 + 1) * (y1 - y0 + 1) * (z1 - z0 + 1) <= 32_768
            assert all(x1 < a or b < x0 or z1 < c or d < z0 for a, b, c, d in boxes)
            boxes.append((x0, x1, z0, z1))
            for command in pen.summon_commands("villager", chance, dialect_named("vanilla")):
                x, _, z = map(float, command.split()[2:])
                assert x0 + 1.3 < x < x1 - 0.3 and z0 + 1.3 < z < z1 - 0.3
                summoned += 1
        assert summoned == params.mobs
