"""Packet ids: ours, or those of a user's packet report. The harness sends them with `join`."""

import functools
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from tickbench.base.errors import UserError
from tickbench.bots.light.connection import Protocol

_ABSENT = -1
_MAX_REPORT_BYTES = 2**20  # the game's is some tens of KiB


class _Entry(BaseModel):
    protocol_id: Annotated[int, Field(ge=0, lt=2**14, strict=True)]


@functools.cache
def _table() -> Any:
    return yaml.safe_load(Path(__file__).with_name("packets.yaml").read_bytes())


@functools.cache
def known_protocols() -> dict[str, Protocol]:
    """The protocols that the light client speaks, by release, oldest first."""
    protocols: dict[str, Protocol] = {}
    for column, (number, releases) in enumerate(_table()["protocols"].items()):
        ids = {
            state: {
                side: {name: row[column] for name, row in rows.items() if row[column] != _ABSENT}
                for side, rows in sides.items()
            }
            for state, sides in _table()["ids"].items()
        }
        protocols |= dict.fromkeys(releases, Protocol(number=number, ids=ids))
    return protocols


def reported_protocol(number: int, file: Path) -> Protocol:
    """The packet ids from the packets.json that the game generates."""
    report = _read_report(file)
    protocol = Protocol(number=number, ids={})
    for state, sides in _table()["ids"].items():
        for side, rows in sides.items():
            given = report.get(state, {}).get(side, {})
            ids = protocol["ids"].setdefault(state, {})[side] = {}
            for name, row in rows.items():
                if entry := given.get(f"minecraft:{name}"):
                    ids[name] = entry.protocol_id
                elif _ABSENT not in row:
                    raise UserError(f"{file} lacks the {side} {state} packet minecraft:{name}")
    return protocol


def _read_report(file: Path) -> dict[str, dict[str, dict[str, _Entry]]]:
    if not file.is_file():
        raise UserError(f"there is no file {file}")
    if file.stat().st_size > _MAX_REPORT_BYTES:
        raise UserError(f"{file} is over 1 MiB, so it is not the game's packets.json")
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace")
        return TypeAdapter(dict[str, dict[str, dict[str, _Entry]]]).validate_json(text)
    except OSError as error:
        raise UserError(f"{file} cannot be read: {error.strerror}") from None
    except ValidationError as error:
        first = error.errors()[0]
        fault = " ".join([*map(str, first["loc"]), first["msg"]])
        raise UserError(f"{file} is not the game's packets.json in UTF-8: {fault:.200}") from None
