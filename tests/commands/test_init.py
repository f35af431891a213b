"""`tickbench init --from`, on folders as hosts leave them."""

import contextlib
import struct
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from tests.stand_ins.addons import mod, plugin, write_files
from tests.stand_ins.archives import zipped
from tests.worlds.writing import Raw, chunk, write_region
from tickbench.analysis.next_trials import current_plan
from tickbench.base.digests import stamps_of
from tickbench.base.errors import UserError
from tickbench.cli import make_app
from tickbench.planning.sources import Sources
from tickbench.servers.starts.reading import read_start

SECRET = "hunter2"
COMMON = {"server.properties": f"rcon.password={SECRET}\r\nview-distance=7\r\n", "eula.txt": "x"}
PAPER = {
    "server.jar": zipped(
        {
            "META-INF/MANIFEST.MF": "Main-Class: io.papermc.paperclip.Main\n",
            "META-INF/versions.list": "0a1b\t1.21.4\t1.21.4/paper-1.21.4.jar\n",
        }
    ),
    "plugins/Pets.jar": plugin("Pets"),
    "start.sh": (
        f'#!/bin/sh\ntouch ran\nMEM=6G\nFLAGS="-XX:+UseG1GC -Ddb.password={SECRET}"\n'
        "while true; do\n  java -Xms${MEM} -Xmx$MEM \\\n  $FLAGS -jar server.jar nogui\ndone\n"
    ),
}
FABRIC = {
    "fabric-server-mc.1.21.1-loader.0.16.9-launcher.1.0.1.jar": zipped(
        {"install.properties": "fabric-loader-version=0.16.9\ngame-version=1.21.1\n"}
    ),
    "mods/lithium.jar": mod("fabric", "lithium"),
    "Run.BAT": (
        '\ufeff@echo off\r\nset RAM=3G\r\n"C:\\Program Files\\Java\\bin\\java.exe" -Xmx%RAM% -jar '
        "fabric-server-mc.1.21.1-loader.0.16.9-launcher.1.0.1.jar nogui\r\npause\r\n"
    ),
}
NEOFORGE = {
    **{f"libraries/net/neoforged/neoforge/{v}/unix_args.txt": "" for v in ("21.1.77", "21.1.90")},
    "neoforge-21.1.77-installer.jar": zipped({"a": ""}),
    "mods/create.jar": mod("neoforge", "create"),
    "user_jvm_args.txt": "# -Xmx4G\n-Xmx8G\n\n-XX:+UseZGC\n",
    "run.sh": "java @user_jvm_args.txt @libraries/net/neoforged/neoforge/21.1.77/unix_args.txt",
}


@pytest.fixture
def init(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TICKBENCH_CACHE", str(tmp_path / "cache"))

    def run(files, folder="work", *options):
        write_files("my sérver", files)
        arguments = ["init", folder, "--from", "my sérver", *options]
        said = CliRunner().invoke(make_app(["init"]), arguments, catch_exceptions=False).output
        return said, Path(folder, "config/config.yaml").read_text(encoding="utf-8")

    return run


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (PAPER, {"type": "paper", "minecraft": "1.21.4", "heap": "6G", "jar": "server.jar"}),
        (FABRIC, {"type": "fabric", "minecraft": "1.21.1", "heap": "3G"}),
        (NEOFORGE, {"type": "neoforge", "build": "21.1.77", "heap": "8G", "jvm": ["-XX:+UseZGC"]}),
    ],
)
def test_the_config_plans_and_holds_no_secret(init, files, expected):
    before = stamps_of(write_files("my sérver", COMMON | files))
    said, text = init({})
    config = yaml.safe_load(text)
    mine = config["servers"]["mine"]
    assert {
        key: Path(v).name if key == "jar" else v for key, v in mine.items() if key in expected
    } == expected
    assert config["accept_eula"] is False
    assert config["experiments"][1]["params"]["view_distance"] == 7
    assert SECRET not in said + text
    assert "Before it can run" not in said
    assert stamps_of(Path("my sérver")) == before
    with contextlib.chdir("work"):
        planned = current_plan(Sources()).trials.values()
    assert {trial.experiment.name for trial in planned} == {"where", "addons"}


def test_bots_stand_where_the_world_is_busiest(init):
    def mobs(count, y):
        return chunk(Entities=[{"Pos": [Raw(6, struct.pack(">d", y))] * 3}] * count)

    hoppers = chunk(block_entities=[{"TransferCooldown": 0}] * 200)
    write_region(Path("my sérver/world/region"), {(20, 1): hoppers, (9, 9): (2, b"damaged")})
    entities = {(3, 4): mobs(90, 70), (4, 4): mobs(10, 70), (30, 30): mobs(5, 70)}
    write_region(Path("my sérver/world/entities"), entities)
    said, text = init(FABRIC)
    assert "a busy place at 56 73 72: 100 entities, 0 hoppers" in said
    positions = yaml.safe_load(text)["experiments"][0]["params"]["positions"]
    assert positions == [[56, 73, 72], [328, 128, 24]]


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("start.sh", 'screen -dmS mc bash -c "java -Xmx2G -XX:+UseZGC -jar s.jar"'),
        ("start.sh", 'exec "$JAVA" -Xmx${MEMORY:-2G} -XX:+UseZGC -jar "s.jar"'),
        ("start.sh", "# java -Xmx9G -jar old.jar\r\njava -Xmx2G -XX:+UseZGC -jar s.jar\r\n"),
        ("start.cmd", "rem java -Xmx9G -jar old.jar\njava -Xmx2G ^\n -XX:+UseZGC -jar s.jar"),
        ("start.sh", "java -Xmx2G -XX:OnError=reboot -Dapi=ab12 -XX:+UseZGC -jar s.jar"),
    ],
)
def test_scripts_as_people_write_them(tmp_path, name, script):
    start = read_start(write_files(tmp_path, {name: script}))
    assert (start.flags, start.launcher) == (["-Xmx2G", "-XX:+UseZGC"], "s.jar")


@pytest.mark.parametrize(
    "files",
    [
        {"start.sh": 'A=(-Xmx2G)\nA+=("-XX:+UseZGC") # fast\njava "${A[@]}" -jar s.jar "$@"'},
        {"start.sh": "java -jar installer.jar\njava -jar -Xmx2G -XX:+UseZGC s.jar"},
        {
            "start.sh": '. ./env\ngo() { $J "$@" -jar s.jar; }\ngo -Xmx$M -XX:+UseZGC',
            "env": "M=2G\nJ=java",
        },
        {"run.sh": 'Z=yes; F=\n[[ $Z == "yes" ]] && F=-XX:+UseZGC\njava -Xmx2G $F -jar s.jar'},
        {
            "run.sh": "G=z\ncase $G in g1) F=-XX:+UseG1GC;; z|Z) F=-XX:+UseZGC;; esac\n"
            "java -Xmx2G $F -jar s.jar"
        },
        {
            "run.sh": "M=2\nif [ $M -eq 1 ]; then F=a; elif [ -n $M ]"
            "; then F=-XX:+UseZGC; else F=b; fi"
            "\njava -Xmx${M}G $F -jar s.jar"
        },
        {
            "run.sh": 'cd "$(dirname "$0")"\n'
            "tmux new -d 'cd x; java -Xmx2G -XX:+UseZGC -jar s.jar'"
        },
        {"start.ps1": '$flags = "-Xmx2G -XX:+UseZGC"\n& java $flags -jar s.jar'},
    ],
)
def test_what_can_be_known_without_running_it(tmp_path, files):
    start = read_start(write_files(tmp_path, files))
    assert (start.flags, start.launcher) == (["-Xmx2G", "-XX:+UseZGC"], "s.jar")


@pytest.mark.parametrize(
    "files",
    [
        {"server-setup-config.yaml": "launch: {maxRam: 2G, javaArgs: [-XX:+UseZGC]}"},
        {"variables.txt": 'JAVA="C:\\java"\r\nJAVA_ARGS="-Xmx2G -XX:+UseZGC"\r\n'},
        {"settings.cfg": ";RAM\nMAX_RAM=2G;\nJAVA_ARGS=-XX:+UseZGC;\n"},
    ],
)
def test_a_packs_settings_stand_in_for_its_script(tmp_path, files):
    start = read_start(write_files(tmp_path, files | {"start.sh": "java $(flags) -jar s.jar"}))
    assert (start.flags, start.unread) == (["-Xmx2G", "-XX:+UseZGC"], None)


@pytest.mark.parametrize(
    ("name", "script", "why"),
    [
        ("start.sh", "M=$(free -g)\njava -Xmx${M}G -jar s.jar", "a command's output"),
        (
            "start.sh",
            "F=\n[ -f big ] && F=-Xmx9G\njava $F -jar s.jar",
            "$F, which depends on a branch",
        ),
        ("start.sh", "java $JVM_OPTS -jar s.jar", "$JVM_OPTS, which the script does not set"),
        ("start.sh", "M=2G\nsource /etc/mc\njava -Xmx$M -jar s.jar", "a file beyond this folder"),
        ("start.sh", "if x; then java -Xmx1G -jar s.jar; else java -jar s.jar; fi", "several"),
        ("start.sh", "java -jar s.jar --plugins ../shared", "it has --plugins"),
        ("start.sh", "java -jar s.jar $ARGS", "may choose its world"),
        ("start.sh", "systemctl start minecraft", "has no java command"),
        ("start.sh", "f() { f; f; f; f; f; }; f; java -jar s.jar", "too long"),
        ("start.bat", "set M=2G\nif exist big set M=9G\njava -Xmx%M% -jar s.jar", "has M"),
    ],
)
def test_the_rest_is_asked_for(init, name, script, why):
    said, text = init({"server.jar": PAPER["server.jar"], name: script})
    assert why in said
    assert "heap" not in yaml.safe_load(text)["servers"]["mine"]
    with contextlib.chdir("work"), pytest.raises(UserError, match="still to be filled in"):
        current_plan(Sources())
    _, text = init({}, "work", "--java-line", "/opt/jdk-25/bin/java -Xmx3G -jar server.jar nogui")
    mine = yaml.safe_load(text)["servers"]["mine"]
    assert (mine["heap"], mine["java"]) == ("3G", 25)


@pytest.mark.parametrize("arguments", ["--universe=maps --world home", "-W maps -w home nogui"])
def test_arguments_choose_the_world(init, arguments):
    files = {"server.jar": PAPER["server.jar"], "start.sh": f"java -jar server.jar {arguments}"}
    with pytest.raises(UserError, match=r"home, which does not exist"):
        init(files)
    _, text = init({"maps/home/level.dat": ""})
    assert yaml.safe_load(text)["servers"]["mine"]["world"].endswith("my sérver/maps/home")


def test_mobs_where_players_live_outweigh_leftovers_in_any_dimension(init):
    def many(name, count):
        position = [Raw(6, struct.pack(">d", 70))] * 3
        return chunk(Entities=[{"id": f"minecraft:{name}", "Pos": position}] * count)

    lived_in = chunk(InhabitedTime=Raw(4, struct.pack(">q", 10**6)))
    write_region(Path("my sérver/world/region"), {(0, 0): chunk()})
    entities = {(0, 0): many("glow_item_frame", 900), (20, 20): many("cod", 100)}
    write_region(Path("my sérver/world/entities"), entities)
    write_region(Path("my sérver/world/DIM-1/region"), {(5, 5): lived_in})
    write_region(Path("my sérver/world/DIM-1/entities"), {(5, 5): many("piglin", 30)})
    params = yaml.safe_load(init(FABRIC)[1])["experiments"][0]["params"]
    assert params["positions"] == [[88, 73, 88], [328, 73, 328]]
    assert params["dimensions"] == ["the_nether", "overworld"]


def test_hybrids_proxies_and_mods_that_clients_need(init):
    gears = zipped({"META-INF/neoforge.mods.toml": "", "assets/gears/blockstates/gear.json": ""})
    mods = {"mods/gears.jar": gears, "mods/nv.jar": mod("neoforge", "neovelocity")}
    said, text = init(NEOFORGE | mods | {"youer.jar": "", "plugins/Pets.jar": plugin("Pets")})
    config = yaml.safe_load(text)
    assert "hybrid server" in said
    assert config["servers"]["mine"]["without"] == ["neovelocity"]
    assert config["experiments"][1]["params"]["client"] == "none"
    assert "Before it can run" not in said


def test_a_wrong_folder_is_named_and_nothing_is_written(init):
    with pytest.raises(UserError, match="does not look like a server's folder"):
        init({"notes.txt": ""})
    with pytest.raises(UserError, match="Choose a folder outside"):
        init(PAPER, "my sérver/work")
    assert not [*Path().rglob("work")]
