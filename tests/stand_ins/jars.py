"""Builds jars that run our Minestom host, and look from outside like Mojang-based servers.

They follow the makers' source, not what the harness expects of them: each refuses what the real
server refuses on its way to "Done", and writes the same settings files at the same moment. Each
rule in server/ names the file that it comes from. `behaving` gives a mod or plugin its faults.
These JVM flags make them misbehave:

    -Dstandin.ignoreThreads=true   uses the automatic thread counts, whatever the settings say
    -Dstandin.difficulty=easy      confirms any other difficulty, and keeps this one
    -Dstandin.noTickServer=true    ticks without calling the method that is traced
    -Dstandin.ready=TEXT           says this in place of the usual ready line
"""

import functools
import io
import os
import shutil
import subprocess
import tempfile
import textwrap
import zipfile
from pathlib import Path

from tests.project import QUICK_TOOL
from tests.stand_ins.archives import zipped
from tickbench.servers.tools import JDK, Tool, build_environment
from tickbench.system.child import run_to_end

FLAVOURS = (
    *("vanilla", "fabric", "quilt", "neoforge", "forge"),
    *("spigot", "paper", "folia", "shreddedpaper", "purpur"),
)
_SOURCE = Path(__file__).parent / "server"
_DEFAULTS = _SOURCE / "defaults"
_MANIFEST_WIDTH = 70


def build_stand_in(flavour: str, java: Path, minestom_jar: Path, folder: Path) -> Path:
    """The jar can be copied anywhere, but needs `minestom_jar` to stay where it is."""
    if flavour not in FLAVOURS:
        raise ValueError(f"There is no stand-in for {flavour}, only for {', '.join(FLAVOURS)}.")
    files = {"META-INF/MANIFEST.MF": _manifest(flavour, minestom_jar)}
    files |= _classes(java, minestom_jar)
    folder.mkdir(parents=True, exist_ok=True)
    jar = folder / f"{flavour}.jar"
    with zipfile.ZipFile(jar, "w") as archive:
        for name, content in files.items():
            # A bare ZipInfo has a fixed date, so that the jar's checksum is the same each time.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return jar


def behaving(addon: bytes, *behaviours: str, writes: dict[str, str] | None = None) -> bytes:
    """A mod's or plugin's jar, with what its code does as it starts on a stand-in.

    throws         fails. Spigot leaves such a plugin enabled, and a mod ends the start
    needs_client   is a mod that loads a class of the client's, which ends the start
    stray_thread   leaves a thread, which keeps a mod loader's JVM alive until a signal ends it
    `writes`       are its default settings by path, each written where there is no such file
    """
    if unknown := set(behaviours) - {"throws", "needs_client", "stray_thread"}:
        raise ValueError(f"No stand-in acts out {unknown}.")
    entries = _entries(io.BytesIO(addon)) | {f"standin/{name}": "" for name in behaviours}
    return zipped(entries | {f"standin/writes/{at}": text for at, text in (writes or {}).items()})


def _entries(jar: Path | io.BytesIO) -> dict[str, bytes]:
    with zipfile.ZipFile(jar) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _fetch_libraries(tool: Tool) -> dict[str, str]:
    shutil.copy(tool.source, tool.folder)
    environment = build_environment(JDK)
    maven = shutil.which("mvn", path=environment["PATH"])
    command = [maven, "--batch-mode", "dependency:copy-dependencies"]
    run_to_end(command, folder=tool.folder, log=tool.log, environment=environment)
    return {}


def _manifest(flavour: str, minestom_jar: Path) -> bytes:
    attributes = [
        "Manifest-Version: 1.0",
        "Main-Class: standin.Main",
        f"Implementation-Title: {flavour}",
        f"Class-Path: {minestom_jar.resolve().as_uri()}",
        "Add-Opens: java.base/java.io java.base/sun.nio.ch",
    ]
    folded = (textwrap.wrap(text, _MANIFEST_WIDTH, drop_whitespace=False) for text in attributes)
    return "".join("\n ".join(lines) + "\n" for lines in folded).encode()


@functools.cache
def _classes(java: Path, minestom_jar: Path) -> dict[str, bytes]:
    """With Configurate and the default settings inside."""
    (tool := Tool("stand-in-libraries", _SOURCE / "pom.xml", _fetch_libraries, JDK)).install()
    libraries = sorted(tool.folder.glob("*.jar"))
    files = {
        name: content
        for library in libraries
        for name, content in _entries(library).items()
        if name.startswith(("org/", "io/")) and not name.endswith("/")
    }
    files |= {f"defaults/{each.name}": each.read_bytes() for each in sorted(_DEFAULTS.iterdir())}
    sources = sorted(_SOURCE.rglob("*.java"))
    javac = [str(java.with_stem("javac")), *QUICK_TOOL, "-proc:none"]
    class_path = os.pathsep.join(map(str, [minestom_jar, *libraries]))
    with tempfile.TemporaryDirectory() as output:
        subprocess.run([*javac, "-cp", class_path, "-d", output, *sources], check=True)
        return files | {
            file.relative_to(output).as_posix(): file.read_bytes()
            for file in sorted(Path(output).rglob("*.class"))
        }
