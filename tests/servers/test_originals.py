"""A trial reaches nothing of the user's folder, and its name stands for all that it copies."""

import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.in_process import run_jobs
from tests.project import load, quick
from tests.stand_ins.addons import write_files
from tickbench.base.errors import AttemptFailed, UserError
from tickbench.base.settings_files import flattened, read_settings
from tickbench.servers.folder import fill_folder
from tickbench.servers.installation import Installation
from tickbench.servers.originals import Original
from tickbench.servers.properties import read_properties

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")


@pytest.fixture
def planned(plan_of):
    def plan(**settings):
        server = {"type": "paper", "from": "smp"} | settings
        return plan_of({"servers": {"s": server}, "experiments": [load("e", ["s"])]})

    return plan


def copy_of(plan):
    server = plan.servers["s"]
    Installation(server).folder.mkdir(parents=True, exist_ok=True)
    fill_folder(server, Path("work"), server.settings.world, {"view-distance": 3})
    return Path("work")


def everything_in(folder):
    def facts(path):
        stat = path.lstat()
        return stat.st_mtime_ns, stat.st_ctime_ns, path.is_file() and path.read_bytes()

    return {path: facts(path) for path in [folder, *folder.rglob("*")]}


@pytest.mark.slow
def test_trials_leave_every_byte_and_time_stamp(project, tmp_path):
    host = tmp_path / "my host"
    write_files(
        host,
        {
            "worlds/live/keep": "",
            "worlds/survival/level.dat": gzip.compress(b"\n\0\0\n\0\4Data\0\0"),
            "disk/regions/keep": "",
            "disk/plugins/Notes/config.yml": f"database: {host}/smp/notes.db\n",
            "disk/ops.json": "[]",
            "smp/server.properties": "level-name=../survival\r\n",
            "smp/bukkit.yml": f"settings:\n  world-container: {host}/worlds/live\n",
            "smp/logs/keep": "",
        },
    )
    (host / "worlds/survival/region").symlink_to(host / "disk/regions")
    (host / "worlds/survival/dimensions").symlink_to("../../disk/regions")
    (host / "smp/plugins").symlink_to("../disk/plugins")
    (host / "smp/ops.json").symlink_to(host / "disk/ops.json")
    before = everything_in(host)

    log = f"-Xlog:gc:file={host}/smp/logs/gc-%p.log"
    server = quick("minestom", log, **{"from": str(host / "smp")})
    project.configure(load("e", ["s"], repeats=2, client="light"), servers={"s": server})
    run_jobs(project)
    assert [row["status"] for row in project.table()] == ["ok", "ok"]
    assert everything_in(host) == before
    attempt = project.attempts()[0]
    assert 'Preparing level "survival"' in (attempt / "console.log").read_text()
    assert '"had_world":true' in (attempt / "contents.json").read_text()
    assert "Using Serial" in next(attempt.glob("jvm-gc-*.log")).read_text()
    assert "| s | bukkit.yml | settings.world-container | not shown | . |" in project.summary
    assert str(host / "worlds") not in project.summary


@pytest.mark.parametrize(
    ("container", "level", "world"),
    [
        ("{top}/far", "world", "far/world"),
        ("../far", "smp", "far/smp"),
        ("inner", "world", "smp/inner/world"),
        (".", "../far/smp", "far/smp"),
        (".", "{top}/far/smp", "far/smp"),
    ],
)
def test_a_world_kept_elsewhere_is_brought_into_the_copy(
    planned, tmp_path, container, level, world
):
    files = {f"{world}/level.dat": "mine", f"{world}_nether/level.dat": "hot"}
    files["smp/bukkit.yml"] = f"settings: {{world-container: '{container.format(top=tmp_path)}'}}"
    write_files(".", files | {"smp/server.properties": f"level-name={level.format(top=tmp_path)}"})
    copy = copy_of(planned())
    name = read_properties(copy)["level-name"]
    assert (copy / name / "level.dat").read_text() == "mine"
    assert (copy / f"{name}_nether/level.dat").read_text() == "hot"
    assert (copy / name).resolve().parent == copy.resolve()
    assert read_settings(copy / "bukkit.yml")["settings"]["world-container"] == "."


@pytest.mark.parametrize("content", ["level-name=Höhle", r"level-name:H\u00f6hle"])
def test_a_level_name_is_read_as_the_game_reads_it(planned, content):
    write_files("smp", {"server.properties": content, "Höhle/level.dat": ""})
    assert r"level-name=H\u00f6hle" in (copy_of(planned()) / "server.properties").read_text()


def test_a_level_name_in_another_encoding_is_refused(planned):
    write_files("smp", {"server.properties": b"level-name=H\xf6hle", "Höhle/level.dat": ""})
    with pytest.raises(UserError, match="level-name is not UTF-8 text"):
        planned()


def test_a_world_that_is_not_there_is_refused(planned):
    write_files("smp", {"server.properties": "level-name=survival", "Survival 2/level.dat": ""})
    with pytest.raises(UserError, match=r"my\.yaml:\d+.*level-name.*It has: Survival 2"):
        planned()


def test_what_links_lead_to_is_copied_and_counts(planned):
    write_files(".", {"far/a/data": "1", "smp/logs/latest.log": "1", "smp/world/level.dat": ""})
    Path("smp/world/region").symlink_to("../../far/a")
    Path("smp/dead").symlink_to("nowhere")
    os.mkfifo("smp/console")
    first = planned()
    write_files("smp", {"logs/latest.log": "22", "world/session.lock": ""})
    assert planned().trials.keys() == first.trials.keys()
    assert not any(path.is_symlink() for path in copy_of(first).rglob("*"))

    Path("work").rename("earlier")
    Path("far/a/data").write_text("22")
    assert planned().trials.keys().isdisjoint(first.trials)
    with pytest.raises(AttemptFailed, match="has changed since this run started"):
        copy_of(first)


def test_a_link_that_leads_round_is_refused(planned):
    write_files("smp", {"plugins/keep": ""})
    Path("smp/plugins/home").symlink_to("..")
    with pytest.raises(UserError, match="leads to a folder that contains it"):
        planned()


def test_paths_into_the_original_lead_into_the_copy(planned, tmp_path):
    text = f"out={tmp_path}/smp/backups\nother={tmp_path}/smp2\n"
    write_files("smp", {"plugins/Backup/config.properties": text})
    written = read_settings(copy_of(planned()) / "plugins/Backup/config.properties")
    assert written == {"out": f"{tmp_path}/work/backups", "other": f"{tmp_path}/smp2"}


@pytest.mark.parametrize("world", ["default", "world", "my.world", "'minecraft:overworld'", "2024"])
def test_settings_that_would_spoil_a_trial_are_put_back_and_listed(planned, world):
    files = {
        "spigot.yml": f"world-settings:\n  {world}:\n    view-distance: '5'\n    arrow-rate: 9",
        "config/paper-global.yml": "\ufeffproxies:\r\n  proxy-protocol: yes\r\n",
        "server.properties": "rcon.password=hunter2\nmotd=Hello\nview-distance=12",
    }
    write_files("smp", files)
    plan = planned()
    copy, key = copy_of(plan), f"world-settings.{world.strip(chr(39))}"
    spigot = flattened(read_settings(copy / "spigot.yml"))
    assert (spigot[f"{key}.view-distance"], spigot[f"{key}.arrow-rate"]) == ("default", 9)
    assert read_settings(copy / "config/paper-global.yml")["proxies"]["proxy-protocol"] is False
    assert {each.key: (each.was, each.now) for each in plan.servers["s"].overrides} == {
        "rcon.password": ("not shown", ""),
        "view-distance": ("12", "by the trial"),
        f"{key}.view-distance": ("5", "default"),
        "proxies.proxy-protocol": ("true", "false"),
    }


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"bukkit.yml": {"settings": {"world-container": "/srv"}}}, "world-container' in bukkit"),
        ({"spigot.yml": {"world-settings.default.simulation-distance": 4}}, "experiment's dist"),
        ({"Server.properties": {"level-name": "../x"}}, "go under 'properties'"),
        ({"../bukkit.yml": {"a": 1}}, "in the server's folder"),
    ],
)
def test_files_cannot_undo_that(planned, files, message):
    Path("smp").mkdir()
    with pytest.raises(UserError, match=message):
        planned(files=files)


def test_properties_and_json_files_are_edited(planned):
    write_files(
        "smp", {"a/mod.json": '\ufeff{"limits": {"items": 1}}', "B.Properties": "kept = 1\r\n"}
    )
    files = {"a/mod.json": {"limits.mobs": 40}, "B.Properties": {"mixin": {"ai.poi": False}}}
    copy = copy_of(planned(files=files))
    assert read_settings(copy / "a/mod.json") == {"limits": {"items": 1, "mobs": 40}}
    assert (copy / "B.Properties").read_text() == "kept=1\nmixin.ai.poi=false\n"


def test_a_settings_file_that_cannot_be_read_is_named_without_its_content(planned):
    write_files("smp", {"spigot.yml": "a: 1\npassword: [hunter2\n"})
    with pytest.raises(UserError, match=r"spigot\.yml cannot be read: line") as raised:
        planned()
    assert "hunter2" not in str(raised.value)


def test_a_copy_that_shares_blocks_takes_no_room_and_never_changes_the_original(tmp_path):
    image, disk = tmp_path / "disk.img", tmp_path / "disk"
    with image.open("wb") as file:
        file.truncate(400 * 2**20)
    disk.mkdir()
    steps = ["mkfs.xfs", "-q", image], ["mount", "-o", "loop", image, disk]
    if not shutil.which("mkfs.xfs") or any(subprocess.run(each).returncode for each in steps):
        pytest.skip("needs mkfs.xfs, and the right to mount")
    try:
        region = os.urandom(2**20) * 20
        write_files(disk / "world", {"region/r.0.0.mca": region})
        free = shutil.disk_usage(disk).free
        Original(disk / "world").copy_to(disk / "copy")
        with (disk / "copy/region/r.0.0.mca").open("r+b") as file:
            assert file.read() == region
            file.seek(0)
            file.write(b"changed")
        assert (disk / "world/region/r.0.0.mca").read_bytes() == region
        assert free - shutil.disk_usage(disk).free < len(region) / 4
    finally:
        subprocess.run(["umount", disk], check=True)
