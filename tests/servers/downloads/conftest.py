import pytest

from tests.stand_ins.apis import StandInApis
from tickbench.servers.downloads import web
from tickbench.servers.downloads.lock import Lock
from tickbench.servers.downloads.requests import Apis


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that would have been slept."""
    slept = []
    monkeypatch.setattr(web, "sleep", slept.append)
    monkeypatch.setattr(web, "_allowed_again", {})
    return slept


@pytest.fixture
def stand_in():
    with StandInApis() as apis:
        yield apis


@pytest.fixture
def apis(stand_in):
    assert stand_in.settings().keys() == Apis.model_fields.keys(), "a real address would be used"
    return Apis(**stand_in.settings())


@pytest.fixture
def lock(tmp_path):
    return Lock(tmp_path / "config" / "lock.json")
