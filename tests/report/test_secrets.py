"""No private value reaches a file that is passed on, wherever it was and however it is spelt."""

import base64
import json
import random
import re
import string
import zipfile
from html import unescape
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml

from tests.derived import table, write_summary
from tests.project import load
from tests.report.test_sharing import tickbench
from tests.stand_ins.evidence import store_attempt
from tickbench.analysis.results import Results
from tickbench.base import paths
from tickbench.planning.identity import identity_of
from tickbench.planning.planner import make_plan
from tickbench.planning.repeating import config_of
from tickbench.planning.runs import Run
from tickbench.planning.sources import Sources
from tickbench.report.sharing.lines import Lines
from tickbench.report.sharing.results import SharedResults
from tickbench.report.sharing.values import Values
from tickbench.servers.dialect import dialect_named
from tickbench.servers.reports import read_reports
from tickbench.trials.attempts import Attempt
from tickbench.trials.seal import seal_of

# Every private value below has one of these in it.
PRIVATE = re.compile(r"(?i)zq[\w-]*|203\.0\.113|2001:db8|7355608|пароль|🔑|!#%&")
FLAGS = [
    "-XX:MaxGCPauseMillis=77",
    "-Ddb.pw=zq-flag",
    "-Dpin=7355608",
    "-DZq9Token",
    "-Dpaper.licence=zq-known-prefix",
    "-XX:OnError=curl https://hooks.invalid/zq-on-error",
    "-XX:HeapDumpPath=/srv/zq-dumps",
    "-javaagent:/opt/zq-agents/apm.jar=key=zq-agent",
    "-agentlib:jdwp=address=203.0.113.5:5005",
    "-Xlog:gc:file=logs/zq-gc.log",
    "--add-opens=zq.module/zq=ALL-UNNAMED",
]
FILES = {
    "plugins/Shop/config.yml": {
        "db": {"login": "zq-files", "port": 7355608, "hosts": ["zq-list"]},
        "owners.Zq_Steve.rank": "пароль",
        "threads": "zq-in-a-known-key",
    },
    "spigot.yml": {"world-settings": {"default.seed-slime": 7355608, "zqland.hopper-amount": 2}},
}
SAID = [
    "[Shop] zq-plain: java.net.BindException: Permission denied by zq-db.invalid",
    "7355608",
    "пароль 🔑",
    base64.b64encode(b"zq-in-base64").decode(),
    "Zq_Steve[/203.0.113.7:51234] logged in with entity id 4 at (7355608.5, 64.0, 1.0)",
    "Zq_Alex[/[2001:db8::7]:4000] logged in with entity id 5",
    "<Zq_Steve> zq-chat joined the game",
    "World seed: 7355608",
    'Done (1.0s)! For help, type "zq-imitation" 7355608',
    "Done (203.0.113.9s)! For help",
    "The difficulty is zq_imitation",
    "[zq-logger] Enabling Zq_plugin vzq-version",
    "- zq-mod zq-version 7355608",
    "zq-words 1.0 (zq_name)",
    "Unknown command zq-refused !#%& <--[HERE]",
    "Could not load 'https://zq-user:zq-pw@zq-host.invalid/x' 🔑",
    "java.sql.SQLException: Access denied for zq-user@203.0.113.4",
    "Caused by: java.io.IOException: /home/zq-home/file",
    "\tat shop.Db.open(Db.java:12) ~[zq-jar.jar:?] zq-after-a-frame",
    "\tat zq the door(zq)",
    "Gamerule zq_rule is now set to: 5",
    "Using 2 tick threads zq-after",
]
CONSOLE = [
    '[12:00:00] [zq-thread/INFO] [zq.logger/]: Preparing level "zq-wörld"',
    "[12:00:00 INFO]: [zq-prefix] Enabling Shop v1.2",
    *(f"[12:00:01 INFO]: {line}" for line in SAID),
]
CONTENTS = {
    "addons": [{"file": "Shop.jar", "name": "Shop", "version": "1.2"}],
    "level": "zq-wörld",
    "had_world": True,
    "distances": {},
    "mods_logged": ["Found valid mod file /srv/zq.jar with {zq} mods - versions {zq}"],
}
FAILURE = (
    "the server exited with code 1 as it started. "
    "The cause: java.sql.SQLException: Shop cannot log in as zq-user, the server hung 7355608"
)


def store(trial):
    name = trial.server.name
    record = {
        "command": ["/home/zq-home/jdk/bin/java", *trial.server.settings.jvm, "zq-argument"],
        "identity": identity_of(trial),
        "failure": FAILURE if (name, trial.repeat) == ("mine", 4) else None,
    }
    refused = ["Unknown command: zq-reply"] if trial.repeat == 5 else []
    tick = (10 if name == "plain" else 20) + trial.repeat / 100
    folder = store_attempt(trial, tick, console=CONSOLE, report=[*SAID[:4], *refused], **record)
    settings = {
        "server.properties": {"motd": f"zq-{name}", "rate-limit": str(len(name))},
        "spigot.yml": {"world-settings.zq-wörld.hopper-amount": "1"},
        "plugins/Shop/config.yml": {"zq-key-read-from-a-file": f"zq-{name}"},
    }
    events = [{"event": "chat", "time": 1, "bot": "g0b0", "text": "zq-motd\nThe difficulty is zq"}]
    if trial.repeat == 6:
        events.append({"event": "left", "time": 90, "bot": "g0b0", "reason": "kicked: zq-kick"})
    batch = {"purpose": "setup", "sender": "console", "time": 1, "replies": []}
    added = {
        "bots.log": "\n".join(["", "ssh: zq-user@zq-bots", *map(json.dumps, events)]),
        "commands.jsonl": "\n" + json.dumps(batch | {"commands": trial.params["setup_commands"]}),
        "trace.csv": '\nheap,1,1,"Shop worker zq-thread"',
        "contents.json": json.dumps(CONTENTS | {"settings": settings}),
        "notes.json": json.dumps({"Zq_Steve": "zq-note"}),
        **dict.fromkeys(("jvm-zq.csv", "hs_err_pid1.log", "crash-1.txt", "trace.jfr"), "zq-file"),
        **dict.fromkeys(("server.properties", "sandbox.log", "zq.txt"), "motd=zq-file"),
    }
    for file, text in added.items():
        with (folder / file).open("a", encoding="utf-8") as stream:
            stream.write(text)
    attempt = Attempt(folder)
    server = trial.server.model_dump(mode="json", by_alias=True)
    attempt.save(attempt.record.model_copy(update={"seal": seal_of(folder), "server": server}))


@pytest.fixture
def planted(plan_of, no_charts, tmp_path):
    paths.write_atomically(tmp_path / "zq-smp/server.properties", "motd=zq-old\nlevel-seed=7355608")
    mine = {
        "extends": "plain",
        "from": "zq-smp",
        "jvm": FLAGS,
        "files": FILES,
        "properties": {"motd": "zq-new", "max-world-size": 4000},
        "sandbox": {"connect": ["zq-db.invalid:3306"]},
        "replies": {"answers": {"Password": "zq-typed"}},
    }
    commands = [
        "lp user zq-player 7355608",
        "execute as Zq_Steve run say 7355608",
        'setblock ~ ~ ~ minecraft:oak_sign{text:"zq run 7355608",by:zq}',
        "tp 203.0.113.7",
        "fill ~ ~ ~ ~1 ~1 ~1 minecraft:stone",
    ]
    params = {"setup_commands": commands, "bots_on": "zq-user@zq-bots", "client": "light"}
    params |= {"groups": 1, "bots_per_group": 1}
    servers = {"plain": {"type": "minestom"}, "mine": mine}
    plan = plan_of(
        {
            "servers": servers,
            "apis": {"contact": "zq@mail.invalid", "modrinth": "https://zq:zq@mirror.invalid"},
            "experiments": [load("e", list(servers), repeats=6, **params)],
        }
    )
    for trial in plan.trials.values():
        store(trial)
    Run(plan=plan).save()
    return plan


def unpacked(file):
    with zipfile.ZipFile(file) as archive:
        return "\n".join(f"{name}\n{archive.read(name).decode()}" for name in archive.namelist())


def private_in(text):
    text = re.sub(r"\\u([0-9a-f]{4})", lambda found: chr(int(found[1], 16)), text)
    text = unescape(unquote(text)).encode("utf-16", "surrogatepass").decode("utf-16")
    text = re.sub("'sha256-.*?'", "", text).replace("\\", "")
    return sorted({*PRIVATE.findall(text), *re.findall("enEtaW4t", text)})


def test_none_is_passed_on_and_the_verdict_stays(planted, tmp_path):
    summary = write_summary(planted)
    tickbench("export")
    tickbench("report", "tickbench-export.zip", "--out", "again")
    passed_on = {
        "summary": summary,
        "report": paths.REPORT.read_text(encoding="utf-8"),
        "comment": tickbench("check", "--markdown", "--configfile", "my.yaml"),
        "export": unpacked("tickbench-export.zip"),
    }
    assert {name: private_in(text) for name, text in passed_on.items()} == {
        name: [] for name in passed_on
    }
    assert not [name for name, text in passed_on.items() if str(tmp_path) in text]
    assert table("verdicts", Path("again")) == table("verdicts")
    assert table("verdicts")[0]["verdict"] == "worse"
    assert {"zq-reply", "zq-kick", "zq-user"} <= set(private_in(str(table("trials"))))

    for harmless in (
        "the server exited with code 1 as it started. The cause: java.sql.SQLException",
        "/attempt.json",
        "a command was refused (report): Unknown command",
        "bot g0b0 left, kicked:",
        "-XX:MaxGCPauseMillis=77",
        "the sandbox shut out Shop (a connection), which may cost more or less on your live server",
        "| server.properties: rate-limit | 5 | 4 |",
    ):
        assert harmless in summary
        assert harmless in Path("again/SUMMARY.md").read_text(encoding="utf-8")
    assert len(set(re.search(r"motd \| (hidden-\d+) \| (hidden-\d+) \|", summary).groups())) == 2
    assert "at shop.Db.open(Db.java:12)\n" in passed_on["report"]
    with zipfile.ZipFile("tickbench-export.zip") as archive:
        config = yaml.safe_load(archive.read("config/config.yaml"))
    commands = config["experiments"][0]["params"]["setup_commands"]
    assert commands[-1] == "fill ~ ~ ~ ~1 ~1 ~1 minecraft:stone"


def test_nor_by_the_doctor_whose_terminal_has_the_whole_cause(planted, monkeypatch):
    def attempt(run, trial):
        folder = store_attempt(trial, console=CONSOLE, failure=FAILURE, command=FLAGS)
        (folder / "hs_err_pid7.log").write_text(f"Command Line: {FLAGS}\n{SAID[18]}")
        return Attempt(folder)

    monkeypatch.setattr("tickbench.commands.doctor.make_attempt", attempt)
    monkeypatch.setattr("tickbench.commands.doctor.needed_for", lambda *_: {})
    for _ in range(2):  # the second takes the place of the first
        assert FAILURE in tickbench("doctor", "mine", "--configfile", "my.yaml")
    sent = unpacked("results/doctor-mine.zip")
    assert private_in(sent) == []
    assert "FAILED  it starts, and says that it is ready: the server exited with code 1" in sent
    assert "crash-1.txt\n[1 line not shown]\nat shop.Db.open(Db.java:12)" in sent


@pytest.mark.parametrize(
    "server",
    [
        {"type": "paper", "url": "https://zq:zq@zq.invalid/zq/a.jar?zq", "sha256": "a" * 64},
        {"type": "paper", "source": {"git": "https://zq@git.invalid/zq", "revision": "a" * 40}},
        {"type": "paper", "source": {"git": "git@zq.invalid:zq/zq.git", "revision": "a" * 40}},
        {"type": "command", "command": ["sh", "--rcon", "zq", "--pin=7355608", "{port}"]},
        {"type": "command", "command": ["sh"], "status": {"url": "http://localhost:1/?zq"}},
        {"type": "own"},
        {"type": "paper", "runtime": "docker", "docker": {"image": "zq.invalid/zq:1"}},
    ],
)
def test_nor_from_where_a_server_comes(plan_of, no_charts, server):
    download = {"api": "fill", "project": "own", "base": "https://zq:zq@zq.invalid/zq"}
    own = {"extends": "paper", "download": download, "flags": ["-Dkey=zq"], "prepare": ["auth zq"]}
    entry = load("e", ["a"], repeats=1, mobs=0, client="light")
    keys = {"accept_eula": True, "server_types": {"own": own}, "servers": {"a": server}}
    plan = plan_of(keys | {"experiments": [entry]})
    (trial,) = plan.trials.values()
    store_attempt(trial, identity=identity_of(trial))
    Run(plan=plan).save()
    tickbench("export")
    assert private_in(write_summary(plan) + unpacked("tickbench-export.zip")) == []


GAME = [
    "Test passed. Count: 12",
    "Successfully filled 4624 block(s)",
    "The difficulty is Peaceful",
    "Test failed",
    "TPS from last 1m, 5m, 15m: *20.0, 19.5, 19,93",
    "[⚡] Tick durations (min/med/95%ile/max ms) from last 10s, 1m:",
    "[⚡]  1.0/2.0/3.0/4.5;  1.0/2.0/3.0/1,204.5",
    "Server tick times (avg/min/max) from last 5s, 10s, 1m:",
    "◴ 1.5/0.5/9.0, 1.5/0.5/9.0, 1.5/0.5/9.0",
    "The game is running normally",
    "Target tick rate: 20.0 per second.",
    "Average time per tick: 3.2ms (Target: 50.0ms)",
    "Percentiles: P50: 3.0ms P95: 4.0ms P99: 9.0ms, sample: 100",
]


def test_the_games_replies_read_as_before():
    dialect = dialect_named("vanilla")
    chosen = [*map(Lines(dialect, [], {}).line, GAME)]
    assert dialect.counts(chosen) == dialect.counts(GAME) == [12, 0, 4624]
    assert dialect.difficulties(chosen) == {"peaceful"}
    assert read_reports(chosen) == read_reports(GAME)
    assert len(read_reports(chosen)) == 4
    assert dialect.is_refusal(Lines(dialect, [], {}).line("...p user zq!!<--[HERE]"))


def test_a_secret_put_anywhere_into_a_known_line_or_value_is_gone():
    chance, lines, values = random.Random(1), Lines(dialect_named("vanilla"), [], {}), Values()
    known = [*GAME, *(each for each in SAID if not each.startswith("\tat shop")), FAILURE]
    for _ in range(1500):
        secret = "".join(chance.choices(string.ascii_letters + "éж", k=10))
        words = chance.choice(known).split(" ")
        at = chance.randrange(len(words))
        words[at] += chance.choice(["", " ", "=", "/", ".", ":", "'", "_"]) + secret
        text = " ".join(words)
        command = f"{chance.choice(['say', 'tp', 'execute run', 'summon pig'])} {text}"
        for choose, given in (
            (lines.line, text),
            (lines.message, text),
            (values.command, command),
            (values.flag, chance.choice(["-Da=", "-XX:OnError=", "--a=", "-javaagent:"]) + text),
        ):
            assert secret not in (once := choose(given))
            assert secret not in choose(once)


def test_a_world_may_have_a_word_of_the_games_for_its_name():
    lines = Lines(dialect_named("vanilla"), [], {"Test": "hidden-1"})
    assert lines.line('Preparing level "Test"') == 'Preparing level "hidden-1"'
    assert lines.line("Test failed") == "Test failed"


@pytest.mark.parametrize("name", ["tour.yaml", "study.yaml", "examples/survival.yaml"])
def test_nothing_of_our_own_configs_is_hidden(plan_of, name):
    plan = make_plan(Sources(files=[paths.WORKFLOW / "config" / name]))
    chosen = SharedResults.of(Results(plan)).plan
    assert re.findall(".{60}hidden-.{9}", json.dumps(config_of(chosen))) == []
    assert [each.configs for each in chosen.experiments] == [e.configs for e in plan.experiments]


def test_real_logs_read_as_before(shared):
    dialect = dialect_named("vanilla")
    lines = Lines(dialect, [], {name: name for name in ("world", "WaterPhysics", "1.1.0")})
    log = (shared / "servers/paper-26.1.2/start-and-join.log").read_text(encoding="utf-8")
    chosen = [*map(dialect.message, lines.log(log.split("\n")))]
    assert "Player1" in log and "Player1" not in str(chosen)
    assert "[WaterPhysics] Enabling WaterPhysics v1.1.0" in chosen
    assert any(map(dialect.ready.match, chosen))


def test_an_own_load_is_still_proved_from_its_hidden_commands():
    values = Values()
    proof = 'execute if entity @e[type=pig,tag=zq,name="zq run x",dx={side}]'
    sent = f"execute positioned 1.0 2.0 -3.0 run {proof.replace('{side}', '7')}"
    hidden = values.command(proof).replace("{side}", "7")
    assert values.command(sent) == f"execute positioned 1.0 2.0 -3.0 run {hidden}"
    assert private_in(hidden) == []


@pytest.mark.parametrize(
    ("line", "name", "version"),
    [
        ("|     1 | Zq Mod   | gears   | 2.0  | quilt_loader | <mods>/zq.jar |", "gears", "2.0"),
        ("|     2 | Zq   | minecraft   | 2.0  | quilt_loader | zq |", "minecraft", "2.0"),
        ("|-- big-gears 24.3+b", "big-gears", "24.3+b"),
        ("Zq Gears 24.3_b (big_gears_nojpms)", "big_gears_nojpms", "24.3_b"),
        ("[zq] Enabling Gears v24.3+b", "Gears", "24.3+b"),
    ],
)
def test_a_loaders_spelling_of_a_known_mod_stays(line, name, version):
    dialect, known = dialect_named("vanilla"), ("gears", "big-gears", "2.0", "24.03+b", "quilt")
    chosen = Lines(dialect, [], {each: each for each in known}).line(line)
    matches = (pattern.match(chosen) for pattern in (*dialect.mod_listed, dialect.plugin_enabled))
    assert next(filter(None, matches)).group("name", "version") == (name, version)
    assert private_in(chosen) == []
