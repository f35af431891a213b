"""Keeps Wrangler within a trial's folder: out of the user's checkout and home, and offline."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tickbench.base.errors import AttemptFailed
from tickbench.servers.programs import SECRET_FILES

CONFIG = "wrangler.jsonc"
_CONFIG_NAMES = ("wrangler.json", CONFIG)  # Wrangler prefers the first, even in a parent folder.
_LOOPBACK = "127.0.0.1"
_SWITCHES = {
    "CI": "true",
    "NO_COLOR": "1",
    "CLOUDFLARE_CF_FETCH_ENABLED": "false",
    "WRANGLER_HIDE_BANNER": "true",  # The banner checks for updates.
    "WRANGLER_NO_SKILLS_UPDATE_PROMPTS": "true",
    "WRANGLER_SEND_ERROR_REPORTS": "false",
    "WRANGLER_SEND_METRICS": "false",
    "WRANGLER_WRITE_LOGS": "false",  # Its last line would name the log, and not what went wrong.
    # Wrangler would otherwise store a trace of each of our status requests.
    "X_LOCAL_EXPLORER": "false",
    "X_LOCAL_OBSERVABILITY": "false",
}
_FOLDER_VARIABLES = {
    "HOME": "home",  # Wrangler prefers a ~/.wrangler to XDG_CONFIG_HOME.
    "XDG_CONFIG_HOME": "home/.config",
    "XDG_CACHE_HOME": "home/.cache",
    "WRANGLER_LOG_PATH": "home/logs",
    "WRANGLER_REGISTRY_PATH": "home/registry",
    "WRANGLER_CACHE_DIR": "home/.cache/wrangler",
    "MINIFLARE_CACHE_DIR": "home/.cache/miniflare",
    "TMPDIR": "tmp",
}
# Some warnings and errors check for updates too, and only a fresh cached answer prevents that.
_UPDATE_CACHE = Path("tmp/update-check/wrangler-latest.json")
_NO_UPDATE = {"latest": "0.0.0", "lastUpdate": 2**52}


def private_environment(folder: Path) -> dict[str, str]:
    """Creates Wrangler's own folders within `folder`, and returns the variables that name them."""
    for name in (*map(Path, _FOLDER_VARIABLES.values()), _UPDATE_CACHE.parent):
        (folder / name).mkdir(parents=True, exist_ok=True)
    (folder / _UPDATE_CACHE).write_text(json.dumps(_NO_UPDATE), encoding="utf-8")
    return _SWITCHES | {key: str(folder / name) for key, name in _FOLDER_VARIABLES.items()}


def mirror_checkout(checkout: Path, mirror: Path, config: dict[str, Any] | None) -> None:
    """Wrangler writes beside its config, and looks there for `.dev.vars` and relative paths.

    Links give it all of those, and copy no secret. `config` replaces the checkout's own.
    """
    mirror.mkdir()
    replaced = _CONFIG_NAMES if config is not None else ()
    for entry in checkout.iterdir():
        if entry.name not in (".wrangler", *replaced):
            (mirror / entry.name).symlink_to(entry, entry.is_dir())
    for name in replaced:
        (mirror / name).write_text(json.dumps(config), encoding="utf-8")


def trial_config(
    checkout: Path, sources: Iterable[Path], game_port: int, status_port: int, inspector_port: int
) -> dict[str, Any]:
    """The checkout's config, on our ports, and without the build that each start would run."""
    config = _read_config(checkout / CONFIG)
    environments = config.get("env")
    named = environments.values() if isinstance(environments, dict) else ()
    for section in (config, *(each for each in named if isinstance(each, dict))):
        match section.pop("build", None), section.get("main"):
            case {"command": str(build)}, str(main) if section is config:
                if problem := _why_not_built(checkout, main, sources):
                    advice = f"Build it first: run '{build:.200}' in {checkout}"
                    raise AttemptFailed(f"{problem}. {advice}")
        if isinstance(section.get("main"), str):
            section["main"] = str(checkout / section["main"])
        section["connect"] = [{"protocol": "tcp", "address": _LOOPBACK, "port": game_port}]
    config["dev"] = {"ip": _LOOPBACK, "port": status_port, "inspector_port": inspector_port}
    return config


def _read_config(file: Path) -> dict[str, Any]:
    import json5  # slow to load

    try:
        return {**json5.loads(file.read_text(encoding="utf-8-sig"))}
    except (ValueError, TypeError, RecursionError) as error:
        raise AttemptFailed(f"{file} is not JSON with comments: {error!s:.200}") from None


def _why_not_built(checkout: Path, main: str, sources: Iterable[Path]) -> str | None:
    """Why the checkout's build is missing or stale. A trial is named after the sources."""
    if not (checkout / main).is_file():
        return f"there is no {main}"
    built = (checkout / main).stat().st_mtime
    for source in sources:
        is_read_at_start = source.name.startswith((CONFIG, *SECRET_FILES))
        if source.is_relative_to(checkout) and not is_read_at_start:
            for file in filter(Path.is_file, [source, *source.rglob("*")]):
                if file.stat().st_mtime > built:
                    return f"{main} is older than {file.relative_to(checkout)}"
    return None
