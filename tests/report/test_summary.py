import json

import pytest

from tests.derived import table, write_summary
from tests.project import load
from tests.stand_ins.evidence import HOST, store_attempt
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.kinds.section import code
from tickbench.report import markdown

SQUID = {"type": "flying-squid"}


@pytest.fixture
def summarise(plan_of, request):
    def summary(evidence, servers=None, repeats=3, charts=False, **entry):
        servers = servers or {"base": SQUID, "new": SQUID}
        entries = [load("e", list(servers), repeats=repeats) | entry]
        plan = plan_of({"servers": servers, "experiments": entries})
        for trial in plan.trials.values():
            store_attempt(trial, **evidence(trial.server.name, trial.repeat))
        if not charts:
            request.getfixturevalue("no_charts")
        return write_summary(plan)

    return summary


def halved(server, repeat):
    return {"tick_ms": {"base": 20, "new": 10}[server] * (1 + repeat / 100)}


def test_it_opens_with_the_finding_and_shows_every_run(summarise):
    summary = summarise(halved, charts=True)
    finding = summary.split("## Findings\n\n")[1].splitlines()[0]
    assert "new is **better** than base. Its mean tick time was 10.2 ms against 20.4 ms" in finding
    assert "or -50% (95% interval -50% to -50%)" in finding  # the drift cancels
    assert summary.count("mobs have no AI") == 1
    assert all(f"| ok | {value} |" in summary for value in (20.2, 20.4, 20.6, 10.1, 10.2, 10.3))
    for chart in ("e.trials.png", "e.timeline.png"):
        assert f"(charts/{chart})" in summary
        assert (paths.CHARTS / chart).read_bytes().startswith(b"\x89PNG")
    (verdict,) = table("verdicts")
    assert ",".join(list(verdict)[:10]) == (
        "experiment,kind,config,metric,server,baseline,ratio,ci_low,ci_high,verdict"
    )
    assert (float(verdict["ratio"]), verdict["verdict"]) == (pytest.approx(0.5), "better")
    assert ",".join(list(table("trials")[0])[:8]) == (
        "experiment,kind,server,server_type,config,repeat,status,reason"
    )


def test_an_invalid_trial_is_listed_and_stays_out_of_the_figures(summarise):
    def evidence(server, repeat):
        return (
            {"tick_ms": 1, "counted": [0]}
            if (server, repeat) == ("new", 4)
            else halved(server, repeat)
        )

    summary = summarise(evidence, repeats=4)
    assert "was 10.2 ms against 20.4 ms" in summary
    assert "This leaves out 2 trials." in summary
    assert "is **invalid**: only 0 of 10 mobs" in summary
    assert "`tickbench retry e/new/default/r4-" in summary
    assert table("verdicts")[0]["left_out"] == "2"  # with the other side of its round


def test_an_outlier_stays_in(summarise):
    summary = summarise(lambda *key: {"tick_ms": 45} if key == ("new", 2) else halved(*key))
    assert "**inconclusive**" in summary
    assert "| ok | 45.0 |" in summary


def test_hosts_are_never_pooled(summarise):
    other = HOST.model_copy(update={"machine": "two"})
    summary = summarise(lambda *key: halved(*key) | {"host": other if key[0] == "new" else HOST})
    assert [(row["verdict"], row["ratio"]) for row in table("verdicts")] == [
        ("inconclusive", "")
    ] * 2
    assert f"host {other.id}" in summary


def test_sides_from_different_runs_are_flagged(summarise):
    later = {"run": "second", "started": 50 + 7200.0}
    summary = summarise(lambda *key: halved(*key) | (later if key[0] == "new" else {}))
    assert "measured at different times, up to 2.0 hours apart" in summary
    assert "`tickbench retry e/base/default e/new/default`" in summary


def test_every_server_beside_folia_is_judged_on_the_worst_group(summarise):
    servers = {"base": {"type": "paper"}, "new": {"type": "folia"}, "third": {"type": "purpur"}}

    def evidence(server, repeat):
        stalled = {"tick_ms": 2, "group_tps": {0: 2 + repeat / 100}}
        return stalled if server == "new" else {"tick_ms": 60 + repeat / 10}

    summarise(evidence, servers)
    verdicts = [(row["metric"], row["verdict"]) for row in table("verdicts")]
    assert verdicts == [("worst_group_mspt", "worse"), ("worst_group_mspt", "same")]


def test_published_figures_stand_beside_ours(summarise):
    runs = [{"server": "new", "figures": {"mspt_mean": [81.7, 77.6]}}]
    summary = summarise(halved, published={"credit": "Someone (2026)", "runs": runs})
    assert "published figures are by Someone (2026)" in summary
    assert "| new | MSPT mean | 10.1 / 10.2 / 10.3 | 81.7 / 77.6 |" in summary


def test_a_servers_words_stay_text(summarise):
    hostile = "=cmd() <script>x</script> [a](b) | *c*\n# heading"
    summary = summarise(lambda *_: {"failure": hostile}, repeats=1)
    assert "script" not in summary
    assert r"\<script\>x\</script\> \[a\](b) \| \*c\* # heading" in markdown.line(hostile)
    assert table("trials")[0]["reason"] == f"'{hostile}"
    assert markdown.line(code("a `b` c")) == "`` a `b` c ``"


def test_a_record_from_a_newer_release_is_refused(summarise, plan_of):
    summarise(halved, repeats=1)
    file = next(paths.TRIALS.rglob("attempt.json"))
    assert json.loads(file.read_text())["format"] == 2
    file.write_text('{"format": 3}')
    with pytest.raises(UserError, match="format 3: it needs a newer tickbench"):
        summarise(halved, repeats=1)
