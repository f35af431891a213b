"""The settings of a user's server folder that a trial's copy does not keep, and why."""

import functools
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from tickbench.base.settings_files import flattened, read_settings
from tickbench.servers.originals import Original
from tickbench.servers.properties import FROM_THE_TRIAL, PROPERTIES_FILE, own_properties
from tickbench.servers.server import Override, Server

# A summary gets passed on.
_PRIVATE = re.compile(
    r"pass|secret|token|key|seed|-ip$|url|host|user|address|webhook|^resource-pack$", re.I
)
_HIDDEN = "not shown"


class _Reset(BaseModel):
    file: str
    keys: list[str]
    to: bool | str
    unless: re.Pattern[str]
    why: str


class _Rules(BaseModel):
    resets: list[_Reset]
    reasons: dict[str, list[str]]


@functools.cache
def _rules() -> _Rules:
    return _Rules(**yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()))


def resets_of(file: str, keys: Mapping[str, Any]) -> Iterator[tuple[str, _Reset]]:
    """The dotted keys of a file that would spoil a trial, each with the rule that resets it."""
    for reset in (each for each in _rules().resets if each.file == file):
        for key, value in keys.items():
            is_meant = any(fnmatchcase(key, pattern) for pattern in reset.keys)
            if is_meant and value is not None and not reset.unless.fullmatch(str(value)):
                yield key, reset


def resets_in(folder: Path) -> dict[str, dict[str, bool | str]]:
    """What to write, by file."""
    found = {
        file: {key: it.to for key, it in resets_of(file, flattened(read_settings(folder / file)))}
        for file in dict.fromkeys(reset.file for reset in _rules().resets)
    }
    return {file: keys for file, keys in found.items() if keys}


def overrides_of(server: Server, original: Original) -> list[Override]:
    ours = {
        PROPERTIES_FILE: dict.fromkeys(FROM_THE_TRIAL, "by the trial")
        | own_properties(server.reads_tick_bean)
    }
    ours[PROPERTIES_FILE]["level-name"] = "world" if server.settings.world else original.level
    ours |= {file: flattened(keys) for file, keys in server.type.files.items()}
    chosen = {PROPERTIES_FILE: dict(server.settings.properties)}
    for file, keys in server.chosen_files():
        chosen[file] = chosen.get(file, {}) | flattened(keys)
    reasons = {key: why for why, keys in _rules().reasons.items() for key in keys}

    overrides = []
    for file in dict.fromkeys([*ours, *chosen, *(reset.file for reset in _rules().resets)]):
        theirs = flattened(read_settings(original.folder / file))
        resets = dict(resets_of(file, theirs))
        changes: dict[str, tuple[object, str]] = {
            key: (value, reasons.get(key, "its type sets it"))
            for key, value in ours.get(file, {}).items()
        }
        changes |= {key: (it, "your config sets it") for key, it in chosen.get(file, {}).items()}
        changes |= {key: (reset.to, reset.why) for key, reset in resets.items()}
        overrides += [
            Override(
                file=file,
                key=key,
                was=shown_value(key, theirs[key]),
                now=shown_value(key, value) if key in chosen.get(file, {}) else _word(value),
                why=why,
                is_reset=key in resets,
            )
            for key, (value, why) in changes.items()
            if key in theirs and _word(theirs[key]) != _word(value)
        ]
    return overrides + list(_whole_files(server, original))


def _whole_files(server: Server, original: Original) -> Iterator[Override]:
    for file in original.self_references():
        why = "a trial must not write into the original"
        yield Override(file=file, key="paths", was="into your folder", now="into the copy", why=why)
    if "user_jvm_args.txt" in original.files:
        why = "flags come from the server's 'jvm' and 'heap'"
        yield Override(file="user_jvm_args.txt", key="all", was=_HIDDEN, now="unused", why=why)


def _word(value: object) -> str:
    is_whole = isinstance(value, float) and value.is_integer()
    text = f"{value:.0f}" if is_whole else str(value).strip()
    return text.lower() if text.lower() in ("true", "false") else text


def shown_value(key: str, value: object) -> str:
    text = _word(value)
    is_private = _PRIVATE.search(key) or re.search(r"[/\\{]", text)
    return _HIDDEN if is_private and text not in ("", "true", "false") else text[:80]
