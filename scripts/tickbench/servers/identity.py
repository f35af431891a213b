"""All of a server that can change a measurement, in one spelling, and nothing else.

Empty values stay out, so that a release which adds an optional key repeats no trial.
"""

from collections.abc import Mapping
from typing import Any

from tickbench.base.digests import digest_of
from tickbench.servers.platforms import DEFAULT_COLLECTOR, PLATFORMS, collectors_in, mebibytes
from tickbench.servers.properties import OWN_PROPERTIES
from tickbench.servers.server import Server
from tickbench.servers.tools import TOOLS
from tickbench.servers.views import view_offsets
from tickbench.system.cores import expand_cpu_list

_OF_ITS_TYPE = {
    *("platform", "flags", "arguments", "tick_method"),
    *("commands_from", "prepare", "report_commands", "driver", "command"),
}
_A_VIEW_DISTANCE = 8


def settings_of(server: Server, has_bots: bool) -> dict[str, Any]:
    """What the config chooses, under the names that it has there. Files count by content."""
    settings, kind = server.settings, server.type
    asks_for_default = collectors_in(settings.jvm) == [DEFAULT_COLLECTOR]
    parts = {
        **settings.model_dump(include={"threads", "chunk_threads", "command", "console"}),
        **{f"its type's {k}": v for k, v in kind.model_dump(include=_OF_ITS_TYPE).items()},
        "heap": kind.platform != "command" and _one_spelling(settings.heap),
        "jvm": [each for each in settings.jvm if not asks_for_default or each != DEFAULT_COLLECTOR],
        "view_shape": has_bots and kind.view_shape,
        "minecraft": server.minecraft,
        "java": kind.platform == "jvm" and server.java,
        "host": kind.host if _runs_our_host(server) else None,
        "jar": server.identity(server.jar),
        "mods and plugins": sorted(str(server.identity(addon)) for addon in server.addons),
        "protocol": settings.protocol and server.identity(settings.protocol.report),
        "world": server.identity(settings.world),
        "from": server.identity(settings.folder),
        "programs": [server.contents[word] for word in settings.command if word in server.contents],
        "binary": server.identity(settings.binary),
        "checkout": settings.checkout and sorted(server.contents.values()),
        "status": server.status and server.status.model_dump(exclude={"url"}, exclude_none=True),
        **{
            f"the way to set {key}": knob.model_dump(exclude={"reported"}, exclude_none=True)
            for key, (knob, _) in server.knobs(1).items()
        },
        **_build(server),
        **_container(server),
    }
    written = _dotted("files", kind.files) | _dotted("files", settings.files)
    for key, value in settings.properties.items():
        word = value.lower() if value.lower() in ("true", "false") else value
        written |= {f"properties.{key}": word} if word != OWN_PROPERTIES.get(key) else {}
    return {key: value for key, value in parts.items() if value} | written


def method_of(server: Server, has_bots: bool, profiled: bool) -> dict[str, Any]:
    """What this release of tickbench adds."""
    shape = server.type.view_shape
    parts = {
        **PLATFORMS[server.type.platform].method(server, profiled),
        **(TOOLS[str(server.type.host)].identity if _runs_our_host(server) else {}),
        "our server.properties": digest_of(OWN_PROPERTIES),
        f"the {shape} view": has_bots and digest_of(view_offsets(shape, _A_VIEW_DISTANCE)),
    }
    return {key: value for key, value in parts.items() if value}


def _runs_our_host(server: Server) -> bool:
    return bool(server.stock_host or (server.is_built and not server.settings.source))


def _build(server: Server) -> dict[str, object]:
    source, recipe = server.settings.source, server.type.recipe
    if not server.is_built or not recipe:
        return {}
    return {
        "source": source and (source.revision or server.identity(source.folder)),
        "patches": [server.contents[path] for path in server.settings.patches or []],
        "recipe": recipe.model_dump(exclude_defaults=True),
    }


def _container(server: Server) -> dict[str, object]:
    if not (box := server.container):
        return {}
    return {
        "docker.image": box.image,
        "docker.cpus": box.cpus and sorted(expand_cpu_list(box.cpus)),
        "docker.memory": box.memory and _one_spelling(box.memory),
        "docker.network": box.network == "bridge" and box.network,
    }


def _one_spelling(size: str) -> str:
    whole, rest = divmod(mebibytes(size), 1024)
    return f"{mebibytes(size)}M" if rest else f"{whole}G"


def _dotted(prefix: str, keys: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in keys.items():
        name = f"{prefix}.{key}"
        flat |= _dotted(name, value) if isinstance(value, Mapping) else {name: value}
    return flat
