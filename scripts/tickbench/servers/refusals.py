"""What a server asks for that its type cannot do, that contradicts itself, or that may surprise."""

import re
from collections.abc import Iterator
from pathlib import Path

from tickbench.base.errors import suggest
from tickbench.base.settings_files import flattened
from tickbench.servers.addons import addons_in, read_addon
from tickbench.servers.downloads.requests import LATEST
from tickbench.servers.jvm_flags import (
    collector_of,
    first_heap,
    heap_shares,
    largest_heap,
    mebibytes,
)
from tickbench.servers.overrides import resets_of
from tickbench.servers.properties import MANAGED_KEYS, PROPERTIES_FILE
from tickbench.servers.sandbox import sandbox_refusals
from tickbench.servers.server import Server, is_jar_path
from tickbench.servers.tools import JDKS
from tickbench.servers.versions import oldest_java

Refusals = Iterator[tuple[str, str]]


def refusals(server: Server) -> Refusals:
    """Why a server's settings cannot run, each with the key to blame. The first is the surest."""
    checks = (_lacks_jar, _unknown_keys, _program, _build, _download, _runtime, _flags, _contents)
    for check in checks:
        yield from check(server)


def warnings_about(server: Server) -> Iterator[str]:
    name, settings = server.name, server.settings
    if settings.sandbox and server.container and server.container.network:
        yield f"'docker.network' does nothing for {name}, which is shut in. Remove it."
    for flag in heap_shares(server.jvm_flags):
        yield f"{flag} does nothing for {name}, whose 'heap' is {settings.heap}. Set 'heap'."
    if server.has_regions and server.type.threads and not settings.threads:
        yield f"{name} has no 'threads'. Below 16 cores, Folia's own choice is one tick thread."


def addon_refusals(server: Server) -> Refusals:
    """Why a server in use cannot run its own addons. Each trial proves the downloaded ones."""
    yield from sandbox_refusals(server)
    settings, kind = server.settings, server.type.addons
    if not kind:
        return
    listed = [read_addon(jar, kind.loader) for jar in server.addons if isinstance(jar, Path)]
    found = addons_in(kind, settings.folder).values() if settings.folder else []
    replaced = {each.key for each in listed}
    has_downloads = len(listed) < len(server.addons) or settings.modpack
    for name in settings.without:
        if not has_downloads and not any(each.is_called(name) for each in (*listed, *found)):
            known = [each.name or each.file for each in (*listed, *found)]
            yield "without", f"the server has no '{name}'. {suggest(name, known)}"
    # A download may yet take the place of one in the folder.
    kept = [each for each in found if each.key not in replaced and not has_downloads]
    for key, addons in ((kind.folder, listed), ("from", kept)):
        files: dict[str, str] = {}
        for addon in (a for a in addons if not any(map(a.is_called, settings.without))):
            remedy = f"Leave it out with 'without: [{addon.file}]'"
            if addon.key in files:
                also = f"{files[addon.key]} and {addon.file} are both {addon.name or 'one file'}"
                yield key, f"{also}, and the server would load only one. {remedy}"
            if kind.loader == "folia" and addon.name and not addon.supports_folia:
                yield key, f"{addon.file} lacks 'folia-supported', so Folia refuses it. {remedy}"
            files[addon.key] = addon.file


def _lacks_jar(server: Server) -> Refusals:
    settings, kind = server.settings, server.type
    has_own = settings.jar or settings.url or server.is_built
    if kind.platform != "command" and not (kind.host or kind.download or has_own):
        yield (
            "type",
            f"type {settings.type} has no download of its own. Give this server 'jar', 'url' or "
            "'source', or give the type a 'download'. To run the jar of the type that it extends, "
            "put 'download: parent' on the type",
        )


def _unknown_keys(server: Server) -> Refusals:
    settings, kind = server.settings, server.type
    is_jvm, is_command = kind.platform == "jvm", kind.platform == "command"
    addon_key = kind.addons and kind.addons.folder
    allowed = {
        "threads": kind.threads,
        "chunk_threads": kind.chunk_threads,
        # A server with its own jar may have a build from the server that it extends.
        "build": settings.jar or settings.url or (kind.download and kind.download.has_builds),
        "mods": addon_key == "mods",
        "plugins": addon_key == "plugins",
        "without": addon_key,
        "tick_source": kind.tick_bean,
        "command": is_command,
        "console": is_command,
        **dict.fromkeys(("jvm", "java", "jar", "url", "modpack"), is_jvm),
    }
    for key, is_allowed in allowed.items():
        if getattr(settings, key) and not is_allowed:
            instead = (
                f" It takes '{addon_key}'." if addon_key and key in ("mods", "plugins") else ""
            )
            yield key, f"type {settings.type} has no '{key}' setting.{instead}"


def _program(server: Server) -> Refusals:
    settings, driver, name = server.settings, server.type.driver, server.settings.type
    is_native, is_workers = driver == "pumpkin", driver == "workers"
    refused = {
        "binary": not is_native,
        "command": is_native,
        "console": is_workers,
        **dict.fromkeys(("checkout", "port"), not is_workers),
        **dict.fromkeys(("world", "folder", "files"), is_workers),
    }
    for field, is_refused in refused.items():
        if is_refused and getattr(settings, field):
            key = type(settings).model_fields[field].alias or field
            yield key, f"type {name} has no '{key}' setting."
    if is_workers and not settings.checkout:
        yield "type", f"type {name} needs 'checkout': the folder in which you built it"
    if is_workers and not server.status:
        yield "type", f"type {name} needs 'status'"
    has_image = bool(settings.docker and "image" in settings.docker.model_fields_set)
    if is_native and not (has_image if server.container else settings.binary):
        yield "type", f"type {name} needs 'binary', or 'runtime: docker' with 'docker.image'"
    if is_native and server.container and settings.binary:
        yield "binary", "has no effect with 'runtime: docker', which runs the image's own"
    if server.type.platform == "command" and not settings.command and not driver:
        yield "type", "type command needs 'command': the program and its arguments, as a list"


def _build(server: Server) -> Refusals:
    if not server.is_built:
        return
    settings = server.settings
    key = "source" if settings.source else "patches"
    if not server.type.recipe or server.type.platform == "command":
        yield key, f"type {settings.type} has no 'recipe', so tickbench cannot build it"
    if not settings.source and not server.type.host:
        yield key, f"type {settings.type} needs a 'source' to apply patches to"
    for other in ("jar", "url", "build"):
        if getattr(settings, other):
            yield key, f"give '{key}' or '{other}', not both"
    if settings.minecraft == LATEST:
        yield "minecraft", "'latest' needs a download: name the version that this source builds"


def _download(server: Server) -> Refusals:
    settings, kind, name = server.settings, server.type, server.settings.type
    has_own = settings.jar or settings.url or server.is_built
    download = None if has_own else kind.download
    address = download and download.url
    if bool(settings.url) != bool(settings.sha256) and not address:
        yield "url", "'url' and 'sha256' go together"
    if settings.url and settings.jar:
        yield "url", "give 'jar' or 'url', not both"
    if download and address and download.has_builds and not settings.build:
        yield "type", f"the address of type {name} has {{build}}, so this server needs 'build'"
    if (settings.minecraft or kind.minecraft) == LATEST and address:
        yield "minecraft", "'latest' needs an API to ask: name the version that this server runs"
    if settings.minecraft == LATEST and not download:
        yield "minecraft", "'latest' needs a download: name the version that this server runs"
    if kind.host and not settings.jar and not download and server.minecraft != kind.minecraft:
        yield "minecraft", f"{name} runs Minecraft {kind.minecraft} only, not {server.minecraft}"


def _runtime(server: Server) -> Refusals:
    is_jvm, name = server.type.platform == "jvm", server.settings.type
    if is_jvm and server.java < (oldest := oldest_java(server.minecraft)):
        yield "java", f"Java {server.java} is too old: Minecraft {server.minecraft} needs {oldest}"
    is_own = isinstance(server.settings.java, Path)
    if is_jvm and not server.container and not is_own and server.java not in JDKS:
        known = ", ".join(map(str, JDKS))
        yield "java", f"tickbench installs Java {known}; for another, give its folder or an image"
    if is_own and server.container:
        yield "java", "a container has the Java of its image: give its version here"
    if server.container and not is_jvm and server.type.driver != "pumpkin":
        yield "runtime", f"only JVM servers and pumpkin run in Docker, and {name} is neither"
    if server.settings.docker and not server.container:
        yield "docker", "has no effect without 'runtime: docker'"


def _flags(server: Server) -> Refusals:
    flags, heap = server.jvm_flags, server.settings.heap
    if (largest := largest_heap(flags)) and largest[1] != mebibytes(heap):
        yield "jvm", f"{largest[0]} contradicts 'heap: {heap}'. Remove one of them"
    if (first := first_heap(flags)) and first[1] > mebibytes(heap):
        yield "jvm", f"{first[0]} is more than 'heap', which is {heap}. Raise that, or add -Xmx"
    if len(collectors := collector_of(flags)) > 1:
        yield "jvm", f"these flags choose the collectors {' and '.join(collectors)}. Keep one"


def _contents(server: Server) -> Refusals:
    settings = server.settings
    if settings.modpack and settings.folder:
        yield "modpack", "give 'modpack' or 'from', not both. 'world' adds a world to a pack"
    for file, keys in settings.files.items():
        if file.lower() == PROPERTIES_FILE:
            yield "files", f"the keys of {PROPERTIES_FILE} go under 'properties'"
        for key, reset in resets_of(file, flattened(keys)):
            yield "files", f"'{key}' in {file} cannot be set: {reset.why}"
    for key in sorted(MANAGED_KEYS & settings.properties.keys()):
        yield "properties", f"'{key}' is set by tickbench or by the experiment's params"
    for key, entries in (("mods", settings.mods), ("plugins", settings.plugins)):
        for entry in entries:
            if not is_jar_path(entry) and not re.fullmatch(r"[\w.+-]+( ?@ ?[\w.+-]+)?", entry):
                yield key, f"'{entry}' is not a project, project@version or a .jar file"
