"""Deals the bots out among several processes, and speaks for them as one swarm."""

import contextlib
import json
import queue
import subprocess
import sys
import threading
from typing import IO, Any

_STATUS = b'{"event": "status"'


def deal(processes: int, arguments: list[str]) -> int:
    """Shares the bots among processes, which end with this one. Returns the exit code."""
    command = [sys.executable, "-m", str(__package__), *arguments]
    hands = [
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for _ in range(processes)
    ]
    lines: queue.SimpleQueue[tuple[int, bytes]] = queue.SimpleQueue()
    for index, hand in enumerate(hands):
        threading.Thread(target=_hear, args=(index, hand.stdout, lines), daemon=True).start()
    inputs = [hand.stdin for hand in hands]
    threading.Thread(target=_pass_orders_on, args=(inputs,), daemon=True).start()

    statuses: dict[int, dict[str, Any]] = {}
    running = processes
    while running:
        index, line = lines.get()
        if not line:
            running -= 1
            if code := hands[index].wait():
                return code
        elif line.startswith(_STATUS):
            statuses[index] = json.loads(line)
            line = _merged(statuses) if index == 0 else b""
        sys.stdout.buffer.write(line if running or not statuses else _merged(statuses))
        if lines.empty():
            sys.stdout.buffer.flush()
    return 0


def _hear(index: int, output: IO[bytes], lines: queue.SimpleQueue[tuple[int, bytes]]) -> None:
    for line in output:
        lines.put((index, line))
    lines.put((index, b""))


def _pass_orders_on(inputs: list[IO[bytes]]) -> None:
    homes: dict[str, IO[bytes]] = {}
    with contextlib.suppress(OSError):  # one has died, which `deal` finds out
        for line in open(sys.stdin.fileno(), "rb", closefd=False):  # noqa: SIM115
            if bot := json.loads(line).get("bot"):
                homes.setdefault(bot, inputs[len(homes) % len(inputs)])
            for each in [homes[bot]] if bot else inputs:
                each.write(line)
                each.flush()
        for each in inputs:
            each.close()


def _merged(statuses: dict[int, dict[str, Any]]) -> bytes:
    parts = list(statuses.values())
    status = {"event": "status", "time": max(each["time"] for each in parts)}
    for key in parts[0].keys() - status.keys():
        if isinstance(parts[0][key], dict):
            status[key] = {bot: value for each in parts for bot, value in each[key].items()}
        else:
            status[key] = sum(each[key] for each in parts)
    return json.dumps(status).encode() + b"\n"
