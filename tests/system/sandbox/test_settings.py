"""The `sandbox` key, systems without a sandbox, flags that name files, and who was shut out."""

import random
from pathlib import Path

import pytest

from tests.project import load
from tests.stand_ins.addons import mod, plugin, write_files
from tickbench.base.errors import AttemptFailed, UserError
from tickbench.kinds.shut_out import name_shut_out
from tickbench.servers.addons import Addon
from tickbench.servers.contents import Contents
from tickbench.servers.jvm_files import keep_files, with_files_inside
from tickbench.servers.platforms import Launch
from tickbench.servers.sandbox import policy_of, with_remedy
from tickbench.servers.sandbox_settings import endpoint_of
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import Evidence


@pytest.fixture
def planned(plan_of):
    files = {"smp/plugins/keep": "", "Shop.jar": plugin("Shop"), "m.jar": mod("fabric", "m")}
    write_files(".", files | {"exports/keep": ""})

    def plan(**settings):
        unused = {"type": "minestom", "from": "smp", "sandbox": {"write": "absent"}}
        servers = {"s": {"type": "minestom"} | settings, "unused": unused}
        return plan_of({"servers": servers, "experiments": [load("e", ["s"])]})

    return plan


@pytest.fixture
def server(planned):
    return lambda **settings: planned(**settings).servers["s"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sandbox": "sometimes"}, "should be false, or a mapping"),
        ({"sandbox": ["localhost:1"]}, "should be false, or a mapping"),
        ({"sandbox": {"conect": []}}, "Did you mean 'connect'"),
        ({"sandbox": {"connect": ["localhost"]}}, "should be HOST:PORT"),
        ({"sandbox": {"connect": [3306]}}, "should be HOST:PORT"),
        ({"sandbox": {"connect": ["db:65536"]}}, "should be HOST:PORT"),
        ({"sandbox": {"connect": ["jdbc:mysql://db:3306/shop"]}}, "should be HOST:PORT"),
        ({"sandbox": {"write": ["absent"]}}, "there is no folder"),
        ({"sandbox": {"write": ["."]}, "from": "smp"}, "is only read"),
        ({"sandbox": {"write": ["smp/plugins"]}, "from": "smp"}, "is only read"),
        ({"sandbox": {"connect": ["192.0.2.1:1"]}, "runtime": "docker"}, "only by a name"),
    ],
)
def test_a_bad_value_is_refused_with_its_line(server, settings, message):
    with pytest.raises(UserError, match=rf"my\.yaml:\d+.*{message}"):
        server(**settings)


def test_one_value_needs_no_list(server):
    opened = server(sandbox={"connect": " DB.test:5432", "write": "exports"})
    policy = policy_of(opened, Path("smp"), 7)
    assert policy.connect == (("db.test", 5432),)
    assert policy.write == (Path("smp").resolve(), Path("exports").resolve())


def test_any_text_is_an_endpoint_or_is_refused():
    chance, accepted = random.Random(1), 0
    for _ in range(5000):
        text = "".join(chance.choices(["a", "1", ":", ":", ".", "[", "]", "é", "²", " "], k=5))
        try:
            host, port = endpoint_of(text)
        except ValueError:
            continue
        accepted += 1
        assert host.encode("idna") and text.endswith(f":{port}")
    assert accepted and endpoint_of("[::1]:25") == ("::1", 25)


def test_only_what_is_opened_changes_a_trials_identity(planned):
    def trials(sandbox):
        return tuple(planned(sandbox=sandbox).trials)

    assert trials(True) == trials({})
    others = (True, False, {"connect": ["db:1"]}, {"connect": ["db:2"]}, {"write": ["exports"]})
    assert len(set(map(trials, others))) == len(others)


@pytest.mark.parametrize(
    "own", [{"from": "smp"}, {"plugins": ["Shop.jar"]}, {"type": "fabric", "mods": ["m.jar"]}]
)
def test_a_system_without_a_sandbox_runs_only_stock_servers(server, monkeypatch, own):
    planned_elsewhere = server(**own)
    monkeypatch.setattr("tickbench.servers.sandbox.why_unavailable", lambda: "it is Windows")
    ways_out = "it is Windows.*'runtime: docker', or 'sandbox: false'"
    with pytest.raises(UserError, match=rf"my\.yaml:\d+.*{ways_out}"):
        server(**own)
    with pytest.raises(AttemptFailed, match=ways_out):
        policy_of(planned_elsewhere, Path(), 7)
    assert policy_of(server(**own, runtime="docker"), Path(), 7)
    assert not policy_of(server(**own, sandbox=False), Path(), 7)
    assert not policy_of(server(), Path(), 7)


@pytest.mark.parametrize(
    ("flag", "led"),
    [
        ("-Xlog:gc*:OUT/gc.log:time:filecount=5", "-Xlog:gc*:jvm-files/gc.log:time:filecount=5"),
        ('-Xlog:gc:file="OUT/a:b.log"', None),
        ("-Xlog:gc:file=../../gc-%t.log", "-Xlog:gc:file=jvm-files/gc-%t.log"),
        (r"-Xlog:gc:C:\smp\gc.log:time", "-Xlog:gc:jvm-files/gc.log:time"),
        ("-Xlog:gc:IN/logs/gc.log", "-Xlog:gc:logs/gc.log"),
        ("-Xloggc:OUT/gc.log", "-Xloggc:jvm-files/gc.log"),
        ("-XX:ErrorFile=OUT/hs_%p.log", "-XX:ErrorFile=jvm-files/hs_%p.log"),
        ("-XX:LogFile=OUT/vm.log", "-XX:LogFile=jvm-files/vm.log"),
        ("-XX:HeapDumpPath=OUT/dumps", "-XX:HeapDumpPath=jvm-files/heap.hprof"),
        ("-XX:HeapDumpPath=OUT/smp.hprof", "-XX:HeapDumpPath=jvm-files/smp.hprof"),
        ("-XX:HeapDumpPath=.", "-XX:HeapDumpPath=heap.hprof"),
        (
            "-XX:StartFlightRecording=disk=true,filename=OUT/r.jfr,maxage=1h",
            "-XX:StartFlightRecording=disk=true,filename=jvm-files/r.jfr,maxage=1h",
        ),
        ("-XX:FlightRecorderOptions:repository=OUT", "-XX:FlightRecorderOptions:repository=tmp"),
        ("-Djava.io.tmpdir=OUT", "-Djava.io.tmpdir=tmp"),
        *((same, same) for same in ("-Xlog:gc:stdout:time", "-Xlog:gc", "-Xlog:gc::time")),
        *((same, same) for same in ("-XX:ErrorFile=/dev/stderr", "-Xloggc:OPENED/gc.log")),
    ],
)
def test_a_flag_leads_into_the_trials_folder(server, tmp_path, flag, led):
    (folder := tmp_path / "work").mkdir()

    def filled(text):
        for word, place in (("OUT", "out"), ("IN", "work"), ("OPENED", "exports")):
            text = text.replace(word, str(tmp_path / place))
        return text

    opened = server(sandbox={"write": ["exports"]})
    launch, files = with_files_inside(opened, Launch(["java", filled(flag)]), folder)
    assert not led or launch.command[-1] == filled(led)
    assert str(tmp_path / "out") not in launch.command[-1]
    assert all(file.parent.is_dir() and file.is_relative_to(folder) for file in files)


def test_rotated_logs_are_kept_and_their_neighbours_are_not(tmp_path):
    names = ["gc-12.log", "gc-12.log.0", "w", "w.1", "whitelist.json"]
    folder = write_files(tmp_path / "work", dict.fromkeys(names, ""))
    keep_files([folder / "gc-%p.log", folder / "w"], tmp_path)
    assert sorted(file.name for file in tmp_path.glob("jvm-*")) == [f"jvm-{n}" for n in names[:4]]


THROWN = """[10:00:00 ERROR]: Error occurred while enabling Shop v1.0 (Is it up to date?)
com.zaxxer.hikari.pool.HikariPool$PoolInitializationException: Failed to initialize pool

The last packet sent successfully to the server was 0 milliseconds ago.
\tat Maps.jar/maps.Pool.open(Pool.java:1) ~[Maps.jar:?]
Caused by: java.net.UnknownHostException: db.private.example"""
PRINTED = """[10:00:00 WARN]: java.io.FileNotFoundException: /srv/Maps/private (Permission denied)
[10:00:00 WARN]: \tat Shop-1.0.jar//shop.Main.save(Main.java:1)"""


@pytest.mark.parametrize(
    ("console", "problems", "named"),
    [
        (THROWN, ["the plugin Shop was disabled again"], "Shop (a connection). To open"),
        (THROWN, ["the plugin Maps did not load"], "Shop (a connection), which may"),
        (PRINTED, [], "Shop (a file), which may"),
        ("[10:00:00 INFO]: [Shop] Hello\n[10:00:00 WARN]: No keys: UnknownHostException", [], ""),
        ("[10:00:00 INFO]: [Shop] Permission denied for g0b0", [], ""),
    ],
)
def test_a_plugin_that_was_shut_out_is_named(server, console, problems, named):
    addons = [Addon(file="Maps.jar", name="Maps"), Addon(file="Shop-1.0.jar", name="Shop")]
    contents = Contents(addons=addons, level="world", had_world=True, distances={})
    stored = write_files("e", {"console.log": console, "contents.json": contents.model_dump_json()})

    def added():
        result = Assessment(problems=problems)
        name_shut_out(Evidence(stored, {}, server(type="paper")), result)
        return result.problems[len(problems) :], result.warnings

    assert added() == ([], [])  # as for a trial that was not shut in
    write_files(stored, {"sandbox.log": ""})
    new_problems, warnings = added()
    text = "".join(new_problems + warnings)
    assert (
        (f"the sandbox shut out {named}" in text and "'sandbox: {" in text) if named else not text
    )
    assert bool(new_problems) == named.endswith("To open")
    assert "private" not in text


def test_a_start_that_failed_for_want_of_a_connection_has_the_remedy(tmp_path):
    refused = AttemptFailed("The cause: java.net.BindException: Permission denied")
    other = AttemptFailed("The cause: java.net.BindException: Address already in use")
    assert with_remedy(refused, tmp_path) is refused
    (tmp_path / "sandbox.log").touch()
    assert "'sandbox: {connect" in str(with_remedy(refused, tmp_path))
    assert with_remedy(other, tmp_path) is other
