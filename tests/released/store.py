"""Stores a sample of what the `tickbench` command on the PATH writes: see README.md."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.kinds.bisect.repository import host_with_history
from tests.stand_ins.jars import build_stand_in
from tests.stand_ins.plugins import Plugin, write_plugins
from tickbench.base import paths
from tickbench.servers.tools import TOOLS, java_program
from tickbench.trials.seal import seal_of

HERE = Path(__file__).parent
_TEXT = {".json", ".jsonl", ".log", ".md", ".csv", ".cpuprofile", ".properties"}
_LEFT_OUT = {"charts", "report.html", "logs", "work"}


def store(archive):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (host := TOOLS["minestom-host"]).install()
        build_stand_in("folia", java_program(), host.folder / "server.jar", folder)
        write_plugins(folder / "with-plugins", {"Chat": Plugin()})
        host_with_history(folder / "fork", 3, slow_from=3, unbuildable=1)
        shutil.copy(HERE / "sample.yaml", folder)
        subprocess.run(["tickbench", "run", "--configfile", "sample.yaml"], cwd=folder, check=True)
        program = Path(shutil.which("tickbench"))
        places = {folder: "bench", paths.cache(): "cache", program.parents[2]: "tickbench"}
        for file in (each for each in folder.glob("results/**/*") if each.suffix in _TEXT):
            _move_home(file, places)
        for file in folder.glob("results/trials/**/attempt.json"):
            _seal_again(file)
        with tarfile.open(archive, "w:xz") as packed:
            packed.add(folder / "results", "results", filter=_without_owner)


def _move_home(file, places):
    text = file.read_bytes()
    for place, name in places.items():
        text = re.sub(re.escape(bytes(place)), f"/home/user/{name}".encode(), text)
    file.write_bytes(text)


def _seal_again(file):
    record = json.loads(file.read_bytes())
    if "seal" in record:
        seal = seal_of(file.parent)
        record["seal"] = {name: seal[name].model_dump() for name in record["seal"]}
        file.write_text(json.dumps(record, indent=1), encoding="utf-8")


def _without_owner(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if Path(member.name).name in _LEFT_OUT else member


if __name__ == "__main__":
    store(sys.argv[1])
