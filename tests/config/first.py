"""config/study.yaml at its small scale, from download to summary, on the strict stand-ins.

    python -m tests.config.first FOLDER [--only EXPERIMENT]

No Mojang software is involved, so `accept_eula` here accepts nothing, and no figure means anything.
"""

import contextlib
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from tests.project import QUICK_JVM, Project
from tests.stand_ins.addons import mod
from tests.stand_ins.apis import StandInApis
from tests.stand_ins.jars import build_stand_in
from tickbench.base import paths
from tickbench.servers.tools import TOOLS, java_program

GAME = "26.1.2"
STUDY = [paths.WORKFLOW / "config" / name for name in ("study.yaml", "study-small.yaml")]
BUILDS = {
    "fabric": ("fabric", "0.19.5/1.1.2"),
    "paper": ("fill", 74),
    "folia": ("fill", 8),
    "shreddedpaper": ("shreddedpaper", 18),
}
MODS = {
    "fabric-api": ("fabric-api", "0.155.3", []),
    "chunky": ("chunky", "1.5.3", ["fabric-api"]),
    "spark": ("spark", "1.10.187", ["fabric-api"]),
    "c2me-fabric": ("c2me", "0.4.0-alpha.0.62", []),
    "scalablelux": ("scalablelux", "0.3.0-alpha.0.2", []),
    "c2me-ocl": ("c2me-opts-accel-opencl", "0.4.0-alpha.0.62", ["c2me"]),
}
GRADLEW = """#!/bin/sh
mkdir -p {name}-server/build/libs
cp stand-in.jar {name}-server/build/libs/{name}-paperclip-1.jar
"""


def repository(folder, name, jar):
    """The study's patches apply to its files. Its build only copies the stand-in."""
    shutil.copytree(Path(__file__).parents[1] / "servers/builds/paper_like", folder)
    if name == "paper":
        shutil.copytree(folder / "folia-server", folder / "paper-server", dirs_exist_ok=True)
        shutil.rmtree(folder / "folia-server")
    shutil.copyfile(jar, folder / "stand-in.jar")
    (folder / "gradlew").write_text(GRADLEW.format(name=name))
    (folder / "gradlew").chmod(0o755)
    who = ["-c", "user.name=t", "-c", "user.email=t@localhost", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "-m", "All"]):
        subprocess.run(["git", "-C", folder, *who, *words], check=True, capture_output=True)
    return {"git": str(folder), "revision": "HEAD"}


@contextlib.contextmanager
def study_on_stand_ins(folder):
    """Gives a project, and the arguments that choose its config."""
    (cache := folder / "cache").mkdir(parents=True)
    for tool in (TOOLS[name] for name in ("jdk", "node", "bots", "jfr-reader", "minestom-host")):
        tool.install()
        (cache / tool.folder.name).symlink_to(tool.folder)
    host = TOOLS["minestom-host"].folder / "server.jar"
    jars = {name: build_stand_in(name, java_program(), host, folder / "jars") for name in BUILDS}
    servers = {
        name: {"heap": "512M", "jvm": QUICK_JVM}
        for name in ("vanilla", "paper", "folia", "shreddedpaper", "paper-built", "folia-built")
    }
    for name in ("paper", "folia"):
        servers[f"{name}-built"]["source"] = repository(folder / name, name, jars[name])
    with StandInApis() as apis:
        for name, (api, build) in BUILDS.items():
            apis.add_server(api, name, GAME, build, jars[name].read_bytes())
        for project, (name, version, needs) in MODS.items():
            content = mod("fabric", name, version, depends=dict.fromkeys(needs, "*"))
            apis.add_mod(project, f"{version}+{GAME}", "fabric", GAME, content)
        keys = {"accept_eula": True, "apis": apis.settings(), "limits": {"quiet": 0}}
        (own := folder / "stand-ins.yaml").write_text(yaml.safe_dump(keys | {"servers": servers}))
        yield (
            Project(folder, TICKBENCH_CACHE=str(cache)),
            ["--configfile", *map(str, [*STUDY, own])],
        )


def main(folder, *arguments):
    with study_on_stand_ins(Path(folder).resolve()) as (project, config):
        workflow = project.start("tickbench", "run", *arguments, *config)
        sys.stdout.writelines(workflow.stdout)
        sys.exit(workflow.wait() or any(row["status"] != "ok" for row in project.table()))


if __name__ == "__main__":
    main(*sys.argv[1:])
