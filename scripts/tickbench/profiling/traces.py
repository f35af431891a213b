"""Stack traces as servers print them, and the plugin or mod that each frame belongs to."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tickbench.profiling.frames import OBFUSCATED, OF_THE_GAME, OF_THE_RUNTIME
from tickbench.profiling.rules import ProfileRule
from tickbench.profiling.stalls import Blamer, Stall

# A frame has its class loader and module, class and method, place, and log4j's jar.
_FRAME = re.compile(
    r"(?P<loaders>(?:[^\s/(][^/(]{0,150}//?){0,3}?)"
    r"(?P<name>(?:[\w$-]+\.)+[\w$<>-]+(?:/(?:0x)?[0-9a-f]+\.[\w$]+)?)"
    r"\([^()]{0,200}\)(?: ~?\[(?P<jar>[^\]:]+)[^\]]*\])?$"
)
_OF_THE_PLATFORM = (
    *OF_THE_GAME,
    *("org.bukkit.", "org.spigotmc.", "io.papermc.", "com.destroystokyo.", "ca.spottedleaf."),
    *("co.aikar.timings.", "org.purpurmc.", "gg.pufferfish.", "org.dreeam.", "io.multipaper."),
    *("net.minecraftforge.", "net.neoforged.", "cpw.mods.", "net.fabricmc.", "org.quiltmc."),
    *("org.spongepowered.", "com.llamalad7.", "net.kyori."),
)
# These libraries work for whoever calls them, even from that one's own jar.
_OF_A_LIBRARY = (
    *(
        "com.google.",
        "it.unimi.",
        "io.netty.",
        "org.apache.",
        "org.slf4j.",
        "org.yaml.",
        "org.joml.",
    ),
    *("com.mysql.", "org.mariadb.", "org.postgresql.", "org.sqlite.", "org.h2.", "com.zaxxer."),
    *("com.sun.", "kotlin.", "scala.", "okhttp3.", "okio.", "redis.clients."),
)
_OF_A_MIXIN = re.compile(r"\.(?:handler|redirect|modify|wrap\w*)\$\w+\$(\w+)\$")
_VERSION = re.compile(
    r"(?:[-_+ ](?:bukkit|spigot|paper|forge|neoforge|fabric|mc|v)?[-_]?\d.*|)\.jar.*", re.I
)


class Frame(NamedTuple):
    name: str
    addon: str | None


def frame_in(line: str) -> Frame | None:
    bare = line[:1000].partition(" {")[0].rpartition("]:")[2].strip().removeprefix("at ")
    if not (found := _FRAME.match(bare)):
        return None
    return Frame(found["name"], _addon_of(found["name"], found["loaders"], found["jar"] or ""))


def _addon_of(name: str, loaders: str, jar: str) -> str | None:
    if mixin := _OF_A_MIXIN.search(name):
        return mixin[1]
    is_common = name.startswith((*_OF_THE_PLATFORM, *_OF_A_LIBRARY))
    if is_common or OF_THE_RUNTIME.match(name) or OBFUSCATED.search(name):
        return None
    if module := re.search(r"([\w.-]+)@[^/]*/$", loaders):
        return module[1]
    if file := next((each for each in (loaders, jar) if ".jar" in each), None):
        return _VERSION.sub("", file, count=1)
    return ".".join(name.split(".")[:-2][:3]) or None  # Fabric names no jar, so the package must do


def stall_in(frames: Sequence[Frame], rules: Sequence[ProfileRule]) -> Stall:
    """The cause and the culprit that one stack shows. It is printed innermost frame first."""
    names, owners = [frame.name for frame in reversed(frames)], dict(frames)
    return Blamer(rules, names, owners.get).stall(range(len(names)), 0)
