"""The folder that a trial's server runs in: filled before its start, and cleared at the end."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tickbench.base import paths
from tickbench.servers.contents import Contents, contents_at_end, contents_at_start
from tickbench.servers.copies import Copies
from tickbench.servers.folder import fill_folder
from tickbench.servers.jvm_files import keep_files, with_files_inside
from tickbench.servers.platforms import PLATFORMS, Launch, Setup
from tickbench.servers.running import network_of
from tickbench.servers.server import Server
from tickbench.system.exclusive import WORKFLOW_PID_VARIABLE
from tickbench.trials.evidence import CONTENTS

_KEPT_FILES = ("server.properties", "crash-reports/*", "hs_err_pid*.log")


class ServerFolder:
    def __init__(self, server: Server, path: Path, evidence: Path) -> None:
        self._server, self._path, self._evidence = server, path, evidence
        self._contents: Contents | None = None
        self._jvm_files: list[Path] = []
        # Only a workflow has an end at which to remove them.
        self._copies = Copies(are_kept=WORKFLOW_PID_VARIABLE in os.environ)

    def fill(
        self, world: Path | None, properties: Mapping[str, object], port: int, setup: Setup
    ) -> tuple[Launch, Path]:
        """Returns how to launch the server, and the folder of its world."""
        server, path = self._server, self._path
        paths.remove_tree(path)
        # Inside a bridged container it must listen on all addresses. Docker keeps it on loopback.
        address = {"server-ip": ""} if network_of(server) == "bridge" else {}
        ours = {**properties, **address, "server-port": port}
        original = fill_folder(server, path, world, ours, self._copies)
        launch = PLATFORMS[server.type.platform].prepare(server, path, port, setup)
        if original:
            command = [original.redirected(word, path) for word in launch.command]
            launch = replace(launch, command=command)
        launch, self._jvm_files = with_files_inside(server, launch, path)
        self._contents = contents_at_start(server, path, properties, setup.profiled)
        return launch, path / self._contents.level

    def clear(self) -> None:
        """Moves what is worth keeping into the evidence, and removes the rest."""
        if self._contents:
            contents = contents_at_end(self._contents, self._server, self._path)
            (self._evidence / CONTENTS).write_text(contents.model_dump_json(), encoding="utf-8")
        keep_files(self._jvm_files, self._evidence)
        for pattern in _KEPT_FILES:
            for file in self._path.glob(pattern):
                shutil.move(file, self._evidence / file.name)
        self._copies.put_aside()
        paths.remove_tree(self._path)
