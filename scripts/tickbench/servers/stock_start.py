"""A server's one start as it comes, in which it writes its own settings files."""

import json
import re
import time
from collections.abc import Callable
from pathlib import Path

from tickbench.base import paths
from tickbench.base.errors import AttemptFailed
from tickbench.base.properties import format_properties
from tickbench.servers.console import Console
from tickbench.servers.originals import Original
from tickbench.servers.properties import PROPERTIES_FILE, WORLD_FOLDER, read_properties
from tickbench.servers.server import Server
from tickbench.servers.tools import QUICK_START, java_program
from tickbench.system.child import Child
from tickbench.system.ports import free_port

_SECONDS_TO_START, _SECONDS_TO_STOP = 900, 60
# The native profiler of the spark that Paper bundles can crash a newer Java.
_FLAGS = ("-Xmx2G", "-Duser.language=en", "-Dspark.backgroundProfiler=false", *QUICK_START)
_NOT_KEPT = re.compile(rf"(logs|crash-reports|{WORLD_FOLDER}(_nether|_the_end)?)/|eula\.txt$")
# The world is thrown away, and a flat one takes no time to make.
_FLAT = {"layers": [{"block": "minecraft:bedrock", "height": 1}], "biome": "minecraft:plains"}
_PROPERTIES = {
    "generator-settings": json.dumps(_FLAT),
    "level-type": "minecraft:flat",
    "online-mode": "false",
    "server-ip": "127.0.0.1",
    "white-list": "true",  # which is empty, so that nobody joins
}


def keep_what_it_writes(
    server: Server, software: Path, start: list[str], kept: Path, log: Path
) -> None:
    """Runs a copy of `software`, and copies the files that it adds to `kept`."""
    with paths.scratch_folder(paths.cache() / "work" / software.name) as folder:
        original = Original(software)
        original.copy_to(folder)
        if server.type.needs_eula:  # set-up gets this far only with accept_eula
            (folder / "eula.txt").write_text("eula=true\n", encoding="utf-8")
        ours = _PROPERTIES | {"server-port": str(free_port())}
        _write_properties(folder, ours)
        _start_and_stop(server, folder, start, log)
        # Its values are ours or the defaults, and a secret that it made up, so only keys are kept.
        keys = read_properties(folder).keys()
        _write_properties(folder, dict.fromkeys(keys if keys - ours.keys() else (), ""))
        for name, file in Original(folder).files.items():
            if name not in original.files and not _NOT_KEPT.match(name):
                (kept / name).parent.mkdir(parents=True, exist_ok=True)
                (kept / name).write_bytes(Path(file).read_bytes())


def _write_properties(folder: Path, values: dict[str, str]) -> None:
    (folder / PROPERTIES_FILE).write_text(format_properties(values), encoding="utf-8")


def _start_and_stop(server: Server, folder: Path, start: list[str], log: Path) -> None:
    # A fork may need its modules. The user's other flags are for trials, and may name real files.
    modules = [flag for flag in server.settings.jvm if flag.startswith("--")]
    flags = [*_FLAGS, *server.type.flags, *modules]
    command = [str(java_program(home=server.java_home)), *flags, *start, *server.type.arguments]

    def run(on_line: Callable[[str], None]) -> Child:
        return Child(command, folder=folder, log=log, on_line=on_line)

    # The ready line in a server's `replies` may be one that only its plugins print.
    ready = {each.ready.pattern for each in (server.dialect, server.type.console_dialect)}
    console = Console(server.dialect.with_replies({"ready": "|".join(ready)}), run)
    deadline = time.monotonic() + _SECONDS_TO_START
    with console.child:
        while not console.is_ready:
            if time.monotonic() > deadline:
                raise AttemptFailed(
                    f"it was not ready within {_SECONDS_TO_START} s. "
                    f"Its last line: {console.last_message}"
                )
            time.sleep(0.05)
            console.poll()
        console.child.send("stop")
        console.child.exit_code(wait=_SECONDS_TO_STOP)
