"""A server's settings files, in YAML, TOML, JSON or as .properties, by dotted keys."""

import copy
import json
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
import yaml

from tickbench.base.errors import UserError
from tickbench.base.limits import MAX_DEPTH, load_yaml, read_limited, require_shallow
from tickbench.base.properties import format_properties, read_properties_file

Keys = MutableMapping[str, Any]


def read_settings(file: Path) -> Keys:
    suffix = file.suffix.lower()
    if suffix == ".properties":
        return read_properties_file(file)
    settings: Any
    try:
        text = read_limited(file) if file.exists() else ""
        if suffix == ".toml":
            settings = tomlkit.parse(text)
        else:
            settings = (
                json.loads(text.strip() or "{}") if suffix == ".json" else load_yaml(text)
            ) or {}
        require_shallow(settings)
    except RecursionError:
        cause = f"nested more than {MAX_DEPTH} levels deep"
        raise UserError(f"{file} cannot be read: {cause}") from None
    except (ValueError, yaml.YAMLError, tomlkit.exceptions.TOMLKitError) as error:
        raise UserError(f"{file} cannot be read: {_cause(error)}") from None
    if not isinstance(settings, MutableMapping):
        raise UserError(f"{file} has no keys at its top level")
    return settings


def write_settings(file: Path, settings: Keys) -> None:
    match file.suffix.lower():
        case ".properties":
            text = format_properties(settings)
        case ".toml":
            text = tomlkit.dumps(settings)
        case ".json":
            text = json.dumps(settings, indent=2) + "\n"
        case _:
            text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def edit_settings(
    folder: Path, name: str, keys: Mapping[str, Any], defaults: Mapping[str, Any] | None = None
) -> None:
    """Sets keys in a settings file. A section that it lacks starts as it is in `defaults`."""
    settings = read_settings(folder / name)
    before = flattened(settings)
    if name.lower().endswith(".properties"):
        settings.update(flattened(keys))
    else:
        _set_keys(settings, keys, defaults or {})
    if repr(flattened(settings)) != repr(before):
        write_settings(folder / name, settings)


def flattened(keys: Mapping[str, Any], above: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in keys.items():
        name = f"{above}{key}"
        flat |= flattened(value, f"{name}.") if isinstance(value, Mapping) else {name: value}
    return flat


def _set_keys(settings: Keys, keys: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
    for dotted, value in keys.items():
        # A key that the file has may itself hold a dot, or be a number, as a world's name may.
        own = [key for key in settings if f"{dotted}.".startswith(f"{key}.")]
        key = max(own, key=lambda key: len(str(key)), default=dotted.partition(".")[0])
        if (rest := dotted[len(str(key)) + 1 :]) or isinstance(value, Mapping):
            usual = section if isinstance(section := defaults.get(key), Mapping) else {}
            if not isinstance(settings.get(key), MutableMapping):
                settings[key] = copy.deepcopy(usual)
            _set_keys(settings[key], {rest: value} if rest else value, usual)
        else:
            settings[key] = value


def _cause(error: Exception) -> str:
    """A parser's complaint without the line that it quotes, which may hold a password."""
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"line {error.problem_mark.line + 1}: {error.problem}"
    return "it is not UTF-8 text" if isinstance(error, UnicodeDecodeError) else str(error)
