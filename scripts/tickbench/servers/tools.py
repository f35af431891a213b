"""The tools and builds that trials need, installed once into the shared cache."""

import json
import os
import shutil
import sys
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml

from tickbench.base import paths
from tickbench.base.digests import code_digest, digest_of, sha256_of, source_digest
from tickbench.base.errors import UserError
from tickbench.system.child import run_to_end
from tickbench.system.installable import Installable, Versions
from tickbench.system.trust import java_trust

QUICK_START = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")  # for a JVM that is not measured
_WINDOWS = sys.platform == "win32"
_NPM_FILES = ("package.json", "package-lock.json")


@dataclass(frozen=True)
class Tool(Installable):
    """A tool that is built from files of this project."""

    name: str
    source: Path
    builder: Callable[["Tool"], Versions]
    needs: "Tool | None" = None

    @cached_property
    def digest(self) -> str:
        """A digest of all that goes into the tool."""
        return digest_of([source_digest(self.source), self.needs and self.needs.digest])

    @cached_property
    def identity(self) -> dict[str, str]:
        """What of it can change a measurement, by name. Comments and build tools cannot."""
        if self.source.is_dir():
            own = {self.name: code_digest(self.source)}
            return own | (self.needs.identity if self.needs else {})
        # An environment lists its runtime first, and then what only builds.
        runtime, *_ = yaml.safe_load(self.source.read_bytes())["dependencies"]
        return {self.name: runtime.split()[-1].lstrip("=")}

    @cached_property
    def install_digest(self) -> str:
        if self.builder is not _install_packages:
            return self.digest
        # Our scripts run from their own folder, so editing one installs nothing.
        return digest_of([source_digest(self.source / name) for name in _NPM_FILES])

    def build(self) -> Versions:
        return self.builder(self)

    def versions(self) -> Versions:
        own_code = {f"{self.name} source": self.digest} if self.source.is_dir() else {}
        return super().versions() | own_code


def java_home(jdk: Installable | None = None) -> Path:
    folder = (jdk or JDK).folder
    if not _WINDOWS:
        return folder / "lib/jvm"
    # Its programs find the C runtime that came with them only on the PATH, whoever starts them.
    if (libraries := str(folder / "Library/bin")) not in (path := os.environ.get("PATH", "")):
        os.environ["PATH"] = os.pathsep.join([path, str(folder), libraries])
    return folder / "Library/lib/jvm"


def java_program(name: str = "java", home: Path | None = None) -> Path:
    return _program(name, (home or java_home()) / "bin")


def node_program(name: str = "node") -> Path:
    return _program(name, NODE.folder, NODE.folder / "bin")


def node_environment(tool: Tool) -> dict[str, str]:
    return {"NODE_PATH": str(tool.folder / "node_modules")}


def build_environment(tool: Installable) -> dict[str, str]:
    """Puts a JDK's or Node's programs first: npm, for one, runs whichever node it finds."""
    folders = [tool.folder / name for name in ("bin", "Library/bin", "Scripts", "")]
    path = os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])
    if tool is NODE:
        return {"PATH": path}
    return {"PATH": path, "JAVA_HOME": str(java_home(tool)), **java_trust(tool.folder)}


def _program(name: str, *folders: Path) -> Path:
    if found := shutil.which(name, path=os.pathsep.join(map(str, folders))):
        return Path(found)
    raise UserError(f"There is no {name} in {folders[0]}. Delete its folder in {paths.cache()}.")


def _install_environment(tool: Tool) -> Versions:
    import asyncio  # slow to load, and only set-up needs them

    import rattler

    spec = yaml.safe_load(tool.source.read_bytes())
    wanted = {dependency.split()[0] for dependency in spec["dependencies"]}

    async def solve_and_install() -> Versions:
        records = await rattler.solve(
            spec["channels"],
            spec["dependencies"],
            gateway=rattler.Gateway(cache_dir=paths.cache() / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records, tool.folder, cache_dir=paths.cache() / "pkgs", show_progress=False
        )
        versions = {record.name.normalized: str(record.version) for record in records}
        return {name: versions[name] for name in sorted(wanted)}

    try:
        return asyncio.run(solve_and_install())
    except Exception as error:  # rattler's errors have no common base
        raise UserError(f"Could not install {tool.source.name} from conda-forge: {error}") from None


def _install_packages(tool: Tool) -> Versions:
    for name in _NPM_FILES:
        shutil.copyfile(tool.source / name, tool.folder / name)
    run_to_end(
        [node_program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"],
        folder=tool.folder,
        log=tool.log,
        environment=build_environment(NODE),
    )
    versions: Versions = json.loads((tool.folder / "package.json").read_bytes())["dependencies"]
    return versions


def _build_jar(tool: Tool) -> Versions:
    project = tool.folder / "build"
    shutil.copytree(tool.source, project, ignore=shutil.ignore_patterns("target"))
    maven = _program("mvn", JDK.folder / "bin", JDK.folder / "Library/bin", JDK.folder / "Scripts")
    run_to_end(
        [maven, "--batch-mode", "package"],
        folder=project,
        log=tool.log,
        environment=build_environment(JDK),
    )
    jar = (project / "target" / f"{tool.name}.jar").replace(tool.folder / "server.jar")
    shutil.rmtree(project)
    return {f"{tool.name}.jar SHA-256": sha256_of(jar)}


def _compile_classes(tool: Tool) -> Versions:
    sources = sorted(tool.source.glob("*.java"))
    run_to_end([java_program("javac"), "-d", ".", *sources], folder=tool.folder, log=tool.log)
    return {}


def _build_agent(tool: Tool) -> Versions:
    """Builds the tick agent for the oldest Java that a server may run on."""
    sources = sorted(tool.source.glob("*.java"))
    javac: list[str | Path] = [java_program("javac"), "--release", "17", "-d", ".", *sources]
    run_to_end(javac, folder=tool.folder, log=tool.log)
    with zipfile.ZipFile(tool.folder / f"{tool.name}.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Premain-Class: tickbench.agent.TickAgent\n")
        for file in tool.folder.rglob("*.class"):
            jar.write(file, file.relative_to(tool.folder))
    return {}


_SCRIPTS = paths.WORKFLOW / "scripts"
JDK = Tool("jdk", paths.WORKFLOW / "envs/jdk.yaml", _install_environment)
JDKS = {
    17: Tool("jdk17", paths.WORKFLOW / "envs/jdk17.yaml", _install_environment),
    21: Tool("jdk21", paths.WORKFLOW / "envs/jdk21.yaml", _install_environment),
    25: JDK,
}
NODE = Tool("node", paths.WORKFLOW / "envs/node.yaml", _install_environment)
BOTS = Tool("bots", _SCRIPTS / "bots", _install_packages, NODE)
JFR_READER = Tool("jfr-reader", _SCRIPTS / "jfr-reader", _compile_classes, JDK)
TICK_AGENT = Tool("tick-agent", _SCRIPTS / "tick-agent", _build_agent, JDK)
TOOLS = {
    tool.name: tool
    for tool in (
        *JDKS.values(),
        NODE,
        BOTS,
        Tool("light-client", paths.PACKAGE / "bots/light", lambda tool: {}),  # nothing to build
        JFR_READER,
        TICK_AGENT,
        Tool("minestom-host", _SCRIPTS / "minestom-host", _build_jar, JDK),
        Tool("flying-squid-host", _SCRIPTS / "flying-squid-host", _install_packages, NODE),
    )
}
