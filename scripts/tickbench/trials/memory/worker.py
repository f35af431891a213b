"""A Worker's heap snapshot, through Wrangler's inspector."""

import contextlib
import json
from pathlib import Path

from tickbench.trials.memory.source import Source
from tickbench.trials.session import Session


class WorkerSource(Source):
    dump_ending = ".heapsnapshot"

    @property
    def can_dump(self) -> bool:
        return True

    def dump(self, session: Session, file: Path) -> None:
        from websockets.exceptions import WebSocketException
        from websockets.sync.client import connect  # slow to load

        port = session.driver.inspector_port
        with (
            contextlib.suppress(OSError, WebSocketException),
            connect(
                f"ws://127.0.0.1:{port}/ws",
                additional_headers={"Origin": "http://127.0.0.1"},
                proxy=None,
                max_size=None,
                ping_interval=None,
            ) as inspector,
            file.open("w", encoding="utf-8", errors="replace") as stream,
        ):
            inspector.send(json.dumps({"id": 1, "method": "HeapProfiler.takeHeapSnapshot"}))
            while (message := json.loads(inspector.recv(session.limits.reply))).get("id") != 1:
                if message.get("method") == "HeapProfiler.addHeapSnapshotChunk":
                    stream.write(message["params"]["chunk"])
