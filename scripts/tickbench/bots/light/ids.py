"""Packet ids by version of the game. Only the harness reads them, and sends them with `join`."""

import functools
from pathlib import Path

import yaml

from tickbench.bots.light.connection import Protocol


@functools.cache
def known_protocols() -> dict[str, Protocol]:
    """By release, oldest first."""
    table = yaml.safe_load(Path(__file__).with_name("packets.yaml").read_bytes())
    protocols = {}
    for column, (number, releases) in enumerate(table["protocols"].items()):
        ids = {
            state: {
                direction: {name: row[column] for name, row in rows.items() if row[column] != -1}
                for direction, rows in directions.items()
            }
            for state, directions in table["ids"].items()
        }
        protocols |= dict.fromkeys(releases, Protocol(number=number, ids=ids))
    return protocols
