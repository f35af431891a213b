import pytest

from tests.derived import (
    study_of,
)
from tests.project import load
from tests.sections import as_markdown
from tests.stand_ins.evidence import store_attempt
from tickbench.analysis.results import Results
from tickbench.analysis.sections.experiment import experiment_section
from tickbench.kinds import checks
from tickbench.system.cores import Allotment


@pytest.fixture
def sweep(plan_of, monkeypatch):
    monkeypatch.setattr(checks, "usable_cores", lambda: 16)
    monkeypatch.setattr(checks, "CAN_PIN", True)

    def finding(tick_ms, counts=(1, 2, 4, 8), fast_cores=8, busy=1, chart=False):
        entry = load("e", ["s"], matrix={"cores": list(counts)}, repeats=3)
        plan = plan_of({"servers": {"s": {"type": "flying-squid"}}, "experiments": [entry]})
        for trial in plan.trials.values():
            count = trial.params["cores"]
            given = Allotment(server=range(count), others=[], is_one_class=count <= fast_cores)
            tick = tick_ms(count) * (1 + trial.repeat / 200)
            store_attempt(trial, tick, cores=(busy, 0, 0, busy), pinning=given)
        section = as_markdown(experiment_section(Results(plan), study_of(plan)))
        assert not chart or section.draw("e.cores.png").startswith(b"\x89PNG")
        return section.findings[0]

    return finding


def test_the_serial_share_is_recovered(sweep):
    finding = sweep(lambda cores: 40 * (0.2 + 0.8 / cores), chart=True)
    assert "3.33 times as fast on 8 cores as on 1" in finding
    assert "still help at 8" in finding
    assert "serial share of 20%" in finding


def test_slow_cores_stay_out_of_the_fit(sweep):
    finding = sweep(lambda cores: 40 * (0.2 + 0.8 / min(cores, 4)), fast_cores=4)
    assert "stop helping at 4" in finding
    assert "Up to 4 whole cores of the fastest class" in finding
    assert "serial share of 20%" in finding


def test_two_points_are_not_fitted(sweep):
    assert "needs 3 core counts" in sweep(lambda cores: 40 / cores, counts=(1, 2))


def test_a_server_that_escapes_its_cores_is_invalid(sweep):
    assert "s has no valid trial" in sweep(lambda cores: 10, counts=(1, 2), busy=1.8)
