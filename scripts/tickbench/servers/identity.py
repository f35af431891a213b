"""All of a server that can change a measurement, in one spelling, and nothing else.

Empty values stay out, so that a release which adds an optional key repeats no trial.
"""

from typing import Any

from tickbench.base.digests import digest_of
from tickbench.base.settings_files import flattened
from tickbench.servers.jvm_flags import DEFAULT_COLLECTOR, collector_of, mebibytes, size_of
from tickbench.servers.platforms import PLATFORMS
from tickbench.servers.properties import OWN_PROPERTIES
from tickbench.servers.sandbox import sandbox_identity
from tickbench.servers.server import Server
from tickbench.servers.tools import TOOLS
from tickbench.servers.views import view_offsets
from tickbench.system.cores import expand_cpu_list

_OF_ITS_TYPE = {
    *("platform", "flags", "arguments", "tick_method", "task_method"),
    *("commands_from", "prepare", "report_commands", "driver", "command"),
    *("launcher", "survival", "always_survival"),
}
_A_VIEW_DISTANCE = 8


def settings_of(server: Server, has_bots: bool) -> dict[str, Any]:
    """What the config chooses, under the names that it has there. Files count by content."""
    settings, kind = server.settings, server.type
    asks_for_default = collector_of(settings.jvm) == ["G1"]
    parts = {
        **settings.model_dump(include={"threads", "chunk_threads", "command", "tick_source"}),
        "console": kind.platform == "command" and server.has_console,
        **{f"its type's {k}": v for k, v in kind.model_dump(include=_OF_ITS_TYPE).items()},
        "heap": kind.platform != "command" and _one_spelling(settings.heap),
        "jvm": [each for each in settings.jvm if not asks_for_default or each != DEFAULT_COLLECTOR],
        "view_shape": has_bots and kind.view_shape,
        "minecraft": server.minecraft,
        "java": kind.platform == "jvm" and server.java,
        "its own JDK": server.jdk and f"{server.jdk.title} {server.jdk.digest}",
        "host": kind.host if _runs_our_host(server) else None,
        "jar": server.identity(server.jar),
        "mods and plugins": sorted(str(server.identity(addon)) for addon in server.addons),
        "protocol": settings.protocol and server.identity(settings.protocol.report),
        "world": server.identity(settings.world),
        "from": server.identity(settings.folder),
        "simulation distance": server.variant and server.variant.simulation_distance,
        "modpack": server.identity(settings.modpack),
        "without": sorted({name.casefold() for name in settings.without}),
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
        **sandbox_identity(server),
    }
    written = flattened(kind.files, "files.") | flattened(settings.files, "files.")
    for key, value in settings.properties.items():
        word = value.lower() if value.lower() in ("true", "false") else value
        written |= {f"properties.{key}": word} if word != OWN_PROPERTIES.get(key) else {}
    return {key: value for key, value in parts.items() if value} | written


def method_of(server: Server, has_bots: bool, profiled: bool) -> dict[str, Any]:
    """The part of a trial's identity that this release of tickbench adds to the server."""
    shape = server.view_shape
    parts = {
        **PLATFORMS[server.type.platform].method(server, profiled),
        **(TOOLS[str(server.type.host)].identity if _runs_our_host(server) else {}),
        "our server.properties": digest_of(OWN_PROPERTIES),
        "settings put back": sorted(each.key for each in server.overrides if each.is_reset),
        f"the {shape} view": has_bots and digest_of(view_offsets(shape, _A_VIEW_DISTANCE)),
    }
    return {key: value for key, value in parts.items() if value}


def as_configured(settings: dict[str, Any], server: Server) -> dict[str, Any]:
    """A server's settings without what its type adds, which a release may change."""
    own = flattened(server.settings.files, "files.")
    of_its_type = flattened(server.type.files, "files.").keys() - own.keys()
    of_its_type |= {f"its type's {key}" for key in _OF_ITS_TYPE}
    of_its_type |= {"console"} if server.type.console else set()
    return {key: value for key, value in settings.items() if key not in of_its_type}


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
    return size_of(mebibytes(size))
