"""What a dump says of Java classes: their fields, which are collections, and whose they are."""

import re
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tickbench.heap.hprof_scan import REFERENCE, WIDTHS

_LIBRARY = re.compile(
    r"(java|javax|jdk|sun|com\.sun|kotlin|kotlinx|scala|gnu\.trove|com\.google|io\.netty)\."
    r"|org\.(apache|jctools|eclipse|yaml|slf4j|objectweb|jline|joml)\."
    r"|.*\b(fastutil|caffeine|jctools|concurrentutil|space\.vectrix\.flare)\."
)
_SERVER = re.compile(
    r"(net\.(minecraft\w*|minestom|neoforged|fabricmc|kyori|md_5)|com\.(mojang|destroystokyo)"
    r"|org\.(bukkit|spigotmc|purpurmc|quiltmc|spongepowered)|io\.papermc|ca\.spottedleaf"
    r"|cpw\.mods|co\.aikar\.timings|tickbench\.host)\."
)
_PLUGINS_BASE = "org.bukkit.plugin.java.JavaPlugin"
_DOMAINS = {"com", "org", "net", "io", "me", "dev", "de", "fr", "xyz", "co", "github", "gitlab"}
_NOT_PRINTABLE = re.compile(r"[^\w$.<>\[;]")


@dataclass
class JavaClass:
    address: int
    parent: int
    loader: int
    statics: list[tuple[int, int]]
    """The symbol and the target of each static field that refers to an object."""
    members: list[tuple[int, int]]
    """The symbol and the type of each instance field that it declares."""
    name: str = ""
    lineage: list["JavaClass"] = field(default_factory=list)
    """Itself, and then its superclasses."""

    @property
    def is_of_a_library(self) -> bool:
        return bool(_LIBRARY.match(self.name))

    def extends(self, name: str) -> bool:
        return any(each.name == name for each in self.lineage)


def parse_class(data: memoryview, at: int) -> JavaClass:
    address, _, parent, loader = struct.unpack_from(">qIqq", data, at + 1)
    at += 65

    def entries(key: struct.Struct, have_values: bool) -> Iterator[tuple[int, int, int]]:
        nonlocal at
        at += 2
        for _ in range(struct.unpack_from(">H", data, at - 2)[0]):
            name, kind = key.unpack_from(data, at)
            yield name, kind, at + key.size
            at += key.size + (WIDTHS[kind] if have_values else 0)

    list(entries(struct.Struct(">HB"), True))
    statics = [
        (name, struct.unpack_from(">q", data, value)[0])
        for name, kind, value in entries(struct.Struct(">qB"), True)
        if kind == REFERENCE
    ]
    members = [(name, kind) for name, kind, _ in entries(struct.Struct(">qB"), False)]
    return JavaClass(address, parent, loader, statics, members)


def spelt(symbol: bytes) -> str:
    """A name as in source code, without the address that a lambda's class has in this run."""
    name = re.sub(r"(\$\d+)?[+/]0x[0-9a-f]+", "", symbol.decode(errors="replace"))
    return _NOT_PRINTABLE.sub("?", name.replace("/", "."))[:300]


def addons_of(classes: Mapping[int, JavaClass], own_loaders: set[int]) -> dict[str, str]:
    """Names the addon of each class that the JDK's own loaders did not load, by its package.

    Its real name is the content of a string, which is never read.
    """
    foreign = [
        each
        for each in classes.values()
        if each.loader not in own_loaders
        and "." in each.name
        and not (each.name.startswith("[") or each.is_of_a_library or _SERVER.match(each.name))
    ]
    by_package, by_loader = dict[str, str](), dict[int, str]()
    for each in foreign:
        *package, simple = each.name.split(".")
        stem = re.sub(r"(?<=.)(Plugin|Mod|Main|Bukkit|Fabric|Forge)$", "", simple)
        if stem.lower() in package:
            by_package[".".join(package[: package.index(stem.lower()) + 1])] = stem
        if each.extends(_PLUGINS_BASE):
            by_loader[each.loader] = stem if stem not in ("Main", "Plugin") else package[-1]

    def addon(java_class: JavaClass) -> str:
        package = java_class.name.split(".")[:-1]
        prefixes = (".".join(package[:end]) for end in range(1, len(package) + 1))
        named = by_loader.get(java_class.loader) or next(
            filter(None, map(by_package.get, prefixes)), None
        )
        domains = len(package) - len([part for part in package if part not in _DOMAINS])
        return named or ".".join(package[: domains + 2 if domains else 1])

    return {each.name: addon(each) for each in foreign}
