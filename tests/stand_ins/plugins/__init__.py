"""Real plugins for the Minestom host, with costs of known size."""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.project import QUICK_TOOL
from tests.stand_ins.addons import write_files
from tests.stand_ins.archives import zipped
from tickbench.servers.tools import TOOLS, java_program

HERE = Path(__file__).parent
# Names for plugins of the template `Freezer`, each with the cause that it plants.
SIX_CAUSES = {
    "Computes": "computing",
    "Awaits": "waiting",
    "Queries": "network",
    "Contends": "lock",
    "Writes": "disk",
    "Collects": "gc",
}


class Plugin(NamedTuple):
    template: str = "Spinner"
    microseconds: int = 0
    depend: tuple[str, ...] = ()


def write_plugins(server, plugins):
    """Into a server's folder, from each plugin's name."""
    TOOLS["minestom-host"].install()
    host = TOOLS["minestom-host"].folder / "server.jar"
    with tempfile.TemporaryDirectory() as scratch:
        built = write_files(scratch, dict(_source(*each) for each in plugins.items()))
        sources = [*built.glob("*/*.java"), *HERE.glob("planted/*.java")]
        javac = [java_program("javac"), *QUICK_TOOL, "-proc:none", "-cp", host, "-d", built]
        subprocess.run([*javac, *sources], check=True)
        jars = {f"plugins/{name}-1.0.jar": _jar(built, name, it) for name, it in plugins.items()}
        return write_files(server, jars | {"planted.jar": zipped(_classes(built, "planted"))})


def _source(name, plugin):
    text = (HERE / f"{plugin.template}.java").read_text(encoding="utf-8")
    text = text.replace("PACKAGE", name.lower()).replace("AMOUNT", str(plugin.microseconds))
    return f"{name.lower()}/Main.java", text


def _classes(built, package):
    return {f"{package}/{f.name}": f.read_bytes() for f in (built / package).glob("*.class")}


def _jar(built, name, plugin):
    depend = f"depend: [{', '.join(plugin.depend)}]"
    files = {
        "META-INF/MANIFEST.MF": "Class-Path: ../planted.jar\n",
        "plugin.yml": f"name: {name}\nversion: 1.0\nmain: {name.lower()}.Main\n{depend}\n",
    }
    return zipped(files | _classes(built, name.lower()))
