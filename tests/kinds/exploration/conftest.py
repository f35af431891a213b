import pytest

from tickbench.system.host import this_host
from tickbench.trials.attempts import Record
from tickbench.trials.session import Session
from tickbench.trials.settings import Limits


@pytest.fixture
def server_of(plan_of):
    def server(settings):
        experiment = {"name": "e", "kind": "exploration", "servers": ["s"]}
        return plan_of({"servers": {"s": settings}, "experiments": [experiment]}).servers["s"]

    return server


@pytest.fixture
def session_of(server_of, tmp_path):
    def session(settings, **limits):
        record = Record(
            trial="",
            kind="",
            params={},
            server={},
            run="",
            host=this_host(),
            versions={},
            started=0,
        )
        limits = Limits(**{"start": 60, "stop": 60} | limits)
        return Session(server_of(settings), limits, record, tmp_path, tmp_path / "server")

    return session
