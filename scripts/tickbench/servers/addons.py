"""The mods and plugins in a server's folder, by what their jars say of themselves."""

import contextlib
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import BaseModel, Field

from tickbench.servers.addon_jars import UNREADABLE, description_of, nested_descriptions
from tickbench.servers.type_settings import Addons
from tickbench.servers.versions import is_at_least

DISABLED = ".disabled"
"""The suffix that keeps every loader from opening a jar."""
_OF_THE_SERVER = ("net.minecraft", "net.minestom", "org.bukkit", "com.google", "it.unimi")


class Addon(BaseModel):
    file: str
    name: str = ""
    """Its name as its loader prints it. Empty for a jar that does not describe itself."""
    version: str = ""
    needs: list[str] = Field(default_factory=list)
    provides: list[str] = Field(default_factory=list)
    """Further names that others may need it by."""
    supports_folia: bool = False
    is_for_clients: bool = False
    is_library: bool = False
    """Whether Forge and NeoForge load it without listing it as a mod."""

    @property
    def key(self) -> str:
        return name_key(self.name or self.file)

    def is_called(self, word: str) -> bool:
        return name_key(word) in (self.key, name_key(self.file), name_key(Path(self.file).stem))


def name_key(name: str) -> str:
    return name.strip().casefold().replace(" ", "_")


def need_key(name: str) -> str:
    """A dependency's name for matching: Sinytra Connector takes `fabric-api` for `fabric_api`."""
    return name_key(name).replace("-", "_")


def read_addon(jar: Path, loader: str) -> Addon:
    try:
        with zipfile.ZipFile(jar) as archive:
            return Addon(file=jar.name, **description_of(archive, loader))
    except UNREADABLE:
        return Addon(file=jar.name)  # its loader will say what is wrong with it


def with_nested(addon: Addon, jar: Path, loader: str) -> Addon:
    """Adds what the mods within its jar provide and need. That is slow, as it unpacks them."""
    whole = addon.model_copy(deep=True)
    with contextlib.suppress(*UNREADABLE), zipfile.ZipFile(jar) as archive:
        for fields in nested_descriptions(archive, loader):
            inner = Addon(file="", **fields)
            # Fabric forgives the lack of a mod for clients only if its jar is there.
            whole.provides += filter(None, [inner.name, *inner.provides])
            whole.needs += [] if inner.is_for_clients else inner.needs
    return whole


def is_bundled(addon: Addon, loader: str, minecraft: str, flags: list[str]) -> bool:
    """Whether the server skips its jar, as it has that addon built in."""
    has_spark = loader in ("paper", "purpur") and is_at_least(minecraft, "1.21")
    return has_spark and addon.name == "spark" and "-Dpaper.preferSparkPlugin=true" not in flags


def jars_in(folder: Path, suffix: str = ".jar") -> list[Path]:
    """A folder's jars, without the `._` files in which macOS keeps a file's attributes."""
    named = (jar for jar in folder.glob("*") if jar.name.lower().endswith(suffix))
    return sorted(jar for jar in named if jar.is_file() and not jar.name.startswith("._"))


def addons_in(kind: Addons, folder: Path) -> dict[Path, Addon]:
    """A folder's addons by jar. On Bukkit a jar in `update` replaces the plugin with its name."""
    own, waiting = (
        {jar: read_addon(jar, kind.loader) for jar in jars_in(folder / kind.folder / inner)}
        for inner in ("", "update")
    )
    newer = {each.key: each for each in waiting.values() if kind.folder == "plugins"}
    return {jar: newer.get(addon.key, addon) for jar, addon in own.items()}


def remove_addons(kind: Addons, folder: Path, names: Iterable[str]) -> list[str]:
    """Removes the named addons, and returns the names that fit none."""
    wanted = dict.fromkeys(names, False)
    for inner in ("", "update") if wanted else ():
        place = folder / kind.folder / inner
        # A pack's mods for clients are disabled, and 'without' may name them as well.
        for jar in jars_in(place) + jars_in(place, f".jar{DISABLED}"):
            addon = read_addon(jar, kind.loader)
            addon.file = jar.name.removesuffix(DISABLED)
            if fitting := [*filter(addon.is_called, wanted)]:
                jar.unlink()
                wanted |= dict.fromkeys(fitting, True)
    return [name for name, was_found in wanted.items() if not was_found]


def owners_of(addons: Mapping[Path, Addon]) -> dict[str, str]:
    """The addon of each package, or of each class where several addons share the package."""
    holders: dict[str, set[str]] = defaultdict(set)
    for jar, addon in addons.items():
        with contextlib.suppress(*UNREADABLE), zipfile.ZipFile(jar) as archive:
            for entry in (each for each in archive.namelist() if each.endswith(".class")):
                name = entry.removesuffix(".class").partition("$")[0].replace("/", ".")
                holders[name].add(addon.name or addon.file)
    by_package: dict[str, set[str]] = defaultdict(set)
    for name, owners in holders.items():
        by_package[name.rpartition(".")[0]] |= owners

    def key(name: str) -> str:
        package = name.rpartition(".")[0]
        is_its_own = len(by_package[package]) == 1 and not package.startswith(_OF_THE_SERVER)
        return package if package and is_its_own else name

    return {key(name): min(owners) for name, owners in holders.items() if len(owners) == 1}
