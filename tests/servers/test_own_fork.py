"""A fork that is described in YAML alone. No Mojang software is involved."""

import hashlib
import json
from pathlib import Path

import pytest
import typer
import yaml
from typer.testing import CliRunner

from tests.project import Project, load, quick
from tests.stand_ins.apis import StandInApis
from tests.stand_ins.archives import jar
from tests.stand_ins.jars import build_stand_in
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.commands.read_console import read_console
from tickbench.servers.downloads.fetch import fetch
from tickbench.servers.downloads.requests import Apis

PAPER_FLAGS = [
    "-DPaper.IgnoreJavaVersion=true",
    "-Dterminal.ansi=false",
    "-Dpaper.disableMigrationDelay=true",
    "-Dpaper.disableStartupVersionCheck=true",
    "-Dpaper.playerconnection.keepalive=3600",
]
ADDRESS = "http://127.0.0.1:9/fork.jar"  # only planned offline
BY_BUILD = "http://127.0.0.1:9/{minecraft}/{build}/download"


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def fork(**keys):
    return {"extends": "paper"} | keys


@pytest.fixture
def apis(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with StandInApis() as apis:
        yield apis


@pytest.fixture
def planned(plan_of, apis):
    """Plans one server of each type, named after it."""

    def plan(types, *, for_real=False, **settings):
        servers = {name: {"type": name} | settings for name in types}
        config = {"accept_eula": True, "apis": apis.settings(), "server_types": types}
        config |= {"servers": servers, "experiments": [load("e", list(types))]}
        return plan_of(config, for_real=for_real).servers

    return plan


def content_of(server):
    return fetch(server.artifacts[server.jar.key], Apis()).read_bytes()


@pytest.mark.slow
def test_a_fork_runs_with_its_own_address_flags_and_replies(
    apis, java, minestom_jar, installed, tmp_path
):
    content = build_stand_in("paper", java, minestom_jar, tmp_path).read_bytes()
    url = apis.add_file(content, "myfork-26.1.2-7.jar")
    cache = tmp_path / "cache"  # it only borrows the tools, so that the stand-in stays out of ours
    cache.mkdir()
    for tool in map(installed, ("jdk", "node", "bots", "jfr-reader")):
        (cache / tool.folder.name).symlink_to(tool.folder)
    myfork = fork(
        download={"url": url.replace("26.1.2-7", "{minecraft}-{build}")},
        flags=["-Dstandin.ready=MyFork is up"],
        replies={"ready": "MyFork is up"},
    )
    project = Project(tmp_path, TICKBENCH_CACHE=str(cache), TERM="xterm")
    project.configure(
        load("e", ["mine"], client="light"),
        server_types={"myfork": myfork},
        servers={"mine": quick("myfork", build=7)},
        accept_eula=True,
        apis=apis.settings(),
        limits={"start": 120},
    )
    project.run()

    (row,) = project.table()
    assert (row["status"], row["reason"], row["server_type"]) == ("ok", "", "myfork")
    assert [apis.url + seen.path for seen in apis.requests] == [url]
    (locked,) = json.loads((project.folder / "tickbench.lock").read_text())["artifacts"].values()
    assert locked["checksum"] == f"sha256:{sha256(content)}"
    log = project.folder / row["evidence"] / "console.log"
    text = log.read_text(encoding="utf-8")
    # Its flag reworded the line, so only its replies could have found it ready.
    assert "MyFork is up" in text
    assert "For help" not in text
    assert "\x1b[" not in text, "Paper's own flag against colours was dropped"
    assert "TPS" in project.call("tickbench", "read-console", log, "--type", "myfork")


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        (["-Dx=1"], [*PAPER_FLAGS, "-Dx=1"]),
        ([], PAPER_FLAGS),
        (["-Dx=1", PAPER_FLAGS[0]], [*PAPER_FLAGS[1:], "-Dx=1", PAPER_FLAGS[0]]),
        (["-Dx=1", *PAPER_FLAGS[::-1]], ["-Dx=1", *PAPER_FLAGS[::-1]]),
    ],
)
def test_flags_add_to_the_parents_and_to_the_built_in_ones(planned, own, expected):
    assert planned({"f": fork(download="parent", flags=own)})["f"].type.flags == expected
    servers = planned({"paper": {"flags": own}, "leaf": {"flags": ["-Dy=2"]}})
    assert servers["paper"].type.flags == expected
    assert servers["leaf"].type.flags == [*expected, "-Dy=2"]


@pytest.mark.parametrize("settings", [{}, {"build": 74}, {"minecraft": "latest"}])
def test_a_fork_does_not_run_its_parents_jar_unasked(planned, settings):
    ways_out = "servers.f.type: .*'jar', 'url' or 'source'.*'download: parent'"
    with pytest.raises(UserError, match=ways_out):
        planned({"f": fork()}, **settings)
    servers = planned({"f": fork(download="parent"), "paper": {}}, **settings)
    assert servers["f"].jar == servers["paper"].jar is not None


def test_a_fork_with_a_jar_needs_no_download(planned):
    Path("fork.jar").write_bytes(jar())
    assert planned({"f": fork()}, jar="fork.jar", build=74)["f"].jar == Path("fork.jar").resolve()


def test_a_download_keeps_only_what_fits_of_the_one_before(planned):
    servers = planned(
        {
            "f": {"extends": "folia", "download": {"project": "other"}},
            "paper": {"download": {"url": ADDRESS}},
            "folia": {},
            "g": fork(download={"api": "leaf", "project": "g", "base": "http://127.0.0.1:9"}),
            "h": {"extends": "g", "download": {"api": "fill"}},
        }
    )
    assert servers["paper"].jar.url == ADDRESS
    assert [servers[name].jar.key for name in ("f", "folia", "h")] == [
        "fill/other/26.1.2/latest",
        "fill/folia/26.1.2/latest",
        "fill/g/26.1.2/latest",
    ]


def test_forks_with_alike_apis_share_no_entry_or_identity(planned, apis):
    apis.add_server("fill", "paper", "26.1.2", 1, jar("paper"))
    with StandInApis() as first, StandInApis() as second:
        types = {"paper": {}}
        for name, own in (("f", first), ("g", second)):
            own.add_server("fill", "paper", "26.1.2", 1, jar(name))
            download = {"api": "fill", "project": "paper", "base": f"{own.url}/fill"}
            types[name] = fork(download=download)
        servers = planned(types, for_real=True, build=1)
        assert [content_of(servers[name]) for name in types] == [jar(name) for name in types]
    assert len({server.identity(server.jar) for server in servers.values()}) == 3


def test_an_address_is_held_to_its_first_file_until_the_lock_goes(planned, apis):
    types = {name: fork(download={"url": apis.add_file(jar(name))}) for name in "fg"}
    first = planned(types, for_real=True)
    assert [content_of(first[name]) for name in "fg"] == [jar("f"), jar("g")]

    apis.inject(r"\.jar$", body=jar("newer"))
    assert planned(types, for_real=True)["f"].artifacts == first["f"].artifacts
    assert len(apis.requests) == 2

    paths.LOCK.unlink()
    newer = planned(types, for_real=True)["f"]
    assert content_of(newer) == jar("newer")
    assert newer.identity(newer.jar) != first["f"].identity(first["f"].jar)


def test_a_page_in_place_of_a_jar_is_not_locked(planned, apis):
    with pytest.raises(UserError, match=r"servers\.f: .* is not a whole jar"):
        planned({"f": fork(download={"url": apis.add_file(b"<html>")})}, for_real=True)
    assert not paths.LOCK.exists()


@pytest.mark.parametrize("on_type", [True, False])
def test_a_checksum_may_be_the_types_or_the_servers(planned, apis, on_type):
    download, wrong = {"url": apis.add_file(jar())}, {"sha256": "0" * 64}
    types = {"f": fork(download=download | wrong if on_type else download)}
    server = planned(types, for_real=True, **({} if on_type else wrong))["f"]
    with pytest.raises(UserError, match="wrong checksum"):
        content_of(server)


@pytest.mark.parametrize(
    ("keys", "settings", "message"),
    [
        ({"download": ADDRESS}, {}, "f.download: should be 'parent', {url: ADDRESS} or"),
        ({"download": {}}, {}, "f.download: needs either 'url', or both"),
        ({"download": {"url": ADDRESS, "api": "fill"}}, {}, "needs either 'url', or both"),
        ({"download": {"url": ADDRESS + "?{version}"}}, {}, "but has {version}"),
        ({"download": {"url": BY_BUILD, "sha256": "0" * 64}}, {}, "put it on each server"),
        ({"download": {"sha256": "0" * 64}}, {}, "'sha256' goes with 'url'"),
        ({"download": {"url": BY_BUILD}}, {}, "this server needs 'build'"),
        ({"download": {"url": ADDRESS}}, {"build": 7}, "type f has no 'build' setting"),
        ({"download": {"url": ADDRESS}}, {"minecraft": "latest"}, "'latest' needs an API"),
        ({"extends": "minestom", "download": "parent"}, {}, "no type that has a download"),
        ({"flags": "-Dx=1"}, {}, "server_types.f.flags: should be a valid list"),
        ({"flags": ["-Dx=1", "y"]}, {}, r"server_types.f.flags\[1\]: should be one flag"),
        ({"replies": {"redy": "Up"}}, {}, r"my.yaml:\d+: server_types.f.replies.redy: .*'ready'"),
        ({"replies": {"ready": "Up ("}}, {}, "f.replies.ready: .*regular expression"),
    ],
)
def test_a_mistake_is_named_with_its_place(planned, keys, settings, message):
    with pytest.raises(UserError, match=message):
        planned({"f": fork(**keys)}, **settings)


def test_a_servers_replies_lie_over_its_types(planned):
    types = {"f": fork(download="parent", replies={"ready": "Up", "marker_command": "seed"})}
    dialect = planned(types, replies={"ready": "Open"})["f"].dialect
    assert (dialect.ready.pattern, dialect.marker_command) == ("Open", "seed")
    assert dialect.is_fatal("Encountered an unexpected exception")


def test_read_console_knows_a_forks_prefix_and_prints_no_control_codes(tmp_path):
    config, log = tmp_path / "mine.yaml", tmp_path / "latest.log"
    config.write_text(yaml.safe_dump({"server_types": {"f": fork(replies={"prefix": r"^F\| "})}}))
    lines = [
        "Server Health Report",
        "- Online Players: 1",
        "- Total regions: 1",
        "- Utilisation: 5.0% / 100.0%",
        "- Load rate: 0.00, Gen rate: 0.00",
        *(f"- {rank} Region TPS: 19.50" for rank in ("Lowest", "Median", "Highest")),
        "Highest 1 utilisation regions",
        "- Region around block [w:'a\ab',0,80,0]",
        "5.0% util at 2.50 MSPT at 19.50 TPS",
        "Chunks: 9 Players: 1 Entities: 3",
    ]
    log.write_text("".join(f"F| {line}\n" for line in lines))
    app = typer.Typer()
    app.command()(read_console)

    def printed(name):
        arguments = [str(log), "--type", name, "--configfile", str(config)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    assert "a\N{REPLACEMENT CHARACTER}b at 0 0: 19.5 TPS" in printed("f")
    assert "holds no complete answer" in printed("paper")
