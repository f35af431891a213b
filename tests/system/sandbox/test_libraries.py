"""Plugins' libraries, fetched by Maven's real resolver from a repository on loopback."""

import functools
import hashlib
import http.server
import threading
from pathlib import Path

import pytest

from tests.project import load
from tests.stand_ins.addons import plugin, write_files
from tests.stand_ins.archives import zipped
from tickbench.base.errors import UserError
from tickbench.servers import plugin_libraries
from tickbench.servers.folder import fill_folder
from tickbench.servers.installation import Installation, needed_by
from tickbench.servers.plugin_libraries import libraries_of
from tickbench.servers.tools import JDK
from tickbench.system.child import run_to_end

POOL = "org/example/pool/1.0/pool-1.0"
DRIVER = "org/example/driver/2.0/driver-2.0"
SHOP = {"plugins/Shop.jar": plugin("Shop", more="libraries: [org.example:pool:1.0]")}


def coordinates(name, version):
    return (
        f"<groupId>org.example</groupId><artifactId>{name}</artifactId><version>{version}</version>"
    )


def pom(name, version, needs=""):
    dependencies = needs and f"<dependencies><dependency>{needs}</dependency></dependencies>"
    own = coordinates(name, version)
    return f"<project><modelVersion>4.0.0</modelVersion>{own}{dependencies}</project>".encode()


@pytest.fixture
def libraries(plan_of):
    def of(files, **settings):
        write_files("smp", files)
        servers = {"s": {"type": "paper", "from": "smp"} | settings}
        plan = plan_of({"servers": servers, "experiments": [load("e", ["s"])]})
        return libraries_of(plan.servers["s"])

    return of


@pytest.fixture
def central(tmp_path, monkeypatch):
    files = {
        f"{POOL}.pom": pom("pool", "1.0", coordinates("driver", "2.0")),
        f"{DRIVER}.pom": pom("driver", "2.0"),
        **{f"{each}.jar": zipped({"name": each}) for each in (POOL, DRIVER)},
    }
    sums = {f"{name}.sha1": hashlib.sha1(data).hexdigest() for name, data in files.items()}
    folder = write_files(tmp_path / "central", files | sums)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("PAPER_DEFAULT_CENTRAL_REPOSITORY", address)
        yield folder
        server.shutdown()


def test_nothing_is_fetched_that_is_not_needed(libraries):
    assert libraries(SHOP)
    assert not libraries(SHOP, without=["shop"])
    assert not libraries(SHOP, sandbox=False)
    assert not libraries(SHOP | {f"libraries/{POOL}.jar": ""})


@pytest.mark.parametrize(
    "more", ["", "libraries:", "libraries: [[a]]", "libraries: [..:..:..]", "["]
)
def test_a_description_without_sound_libraries_asks_for_none(libraries, more):
    assert not libraries({"plugins/Shop.jar": plugin("Shop", more=more), "plugins/cut.jar": "PK"})


@pytest.mark.slow
def test_a_resolver_then_needs_no_repository(java, libraries, central, tmp_path):
    (tmp_path / "cache").mkdir()
    JDK.folder.symlink_to(java.parents[3])
    found = libraries(SHOP)
    (needed,) = [each for each in needed_by(found.server, found.apis) if each.id == found.id]
    needed.install()
    Installation(found.server).folder.mkdir()
    fill_folder(found.server, work := Path("work"), None, {})
    assert (work / f"libraries/{DRIVER}.jar").read_bytes() == zipped({"name": DRIVER})

    central.rename(tmp_path / "gone")
    resolver = [java, "-cp", JDK.folder / "opt/maven/lib/*", plugin_libraries._PROGRAM]
    run_to_end([*resolver, "libraries", "org.example:pool:1.0"], folder=work, log=tmp_path / "log")

    absent = {"plugins/Shop.jar": plugin("Shop", more="libraries: [org.example:absent:1]")}
    with pytest.raises(UserError, match=r"(?s)libraries of Shop\.jar.*org\.example:absent"):
        libraries(absent).install()
