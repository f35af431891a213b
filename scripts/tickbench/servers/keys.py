"""Which keys a server has, by the settings files that it wrote itself."""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

from tickbench.base.errors import UserError
from tickbench.base.settings_files import flattened, read_settings
from tickbench.servers.installation import STOCK_FILES, Installation, installation_of
from tickbench.servers.properties import COMPRESSION_LEVEL, PROPERTIES_FILE
from tickbench.servers.server import Server
from tickbench.servers.versions import is_at_least

# A world's own file or section takes the keys of the defaults for all worlds.
_WORLD_FILES = {"paper-world.yml": "config/paper-world-defaults.yml"}
_WORLD_SECTION, _DEFAULT_SECTION = re.compile(r"^world-settings\.[^.]+"), "world-settings.default"
_CLOSE_NAMES = 0.85
# Keys of our types that older versions never had.
_SINCE = {"spark.enabled": "1.21.1"}


class Keys:
    """The keys that a server reads, as its start in set-up showed them."""

    def __init__(self, server: Server) -> None:
        self._server, installed = server, Installation(server).folder
        self._stock = installed / STOCK_FILES
        self._folders = [*filter(None, [self._stock, installed, server.settings.folder])]
        self._known: dict[str, list[str]] = {}

    def defaults(self, file: str) -> Mapping[str, Any]:
        """The values that the server wrote into a file itself.
        Empty if it did not write that file."""
        return read_settings(self._stock / file)

    def has(self, file: str, key: str) -> bool:
        patterns = self._server.type.unwritten_keys.get(_usual_file(file), [])
        usual = _WORLD_SECTION.sub(_DEFAULT_SECTION, key)
        return any(fnmatchcase(usual, each) for each in (*patterns, *self._keys_of(file)))

    def ours(self) -> dict[str, dict[str, Any]]:
        """The keys of its type that it has, and those for files that only its mods read."""
        return {
            file: {k: v for k, v in flattened(keys).items() if not self._has_moved(file, k)}
            for file, keys in self._server.type.files.items()
        }

    def moved(self) -> list[str]:
        """A sentence for each key of its type that this version should have, and lacks."""
        server = self._server
        return [
            f"{server.settings.type} {server.minecraft} has no '{key}' in {file}, so it was not set"
            for file, keys in server.type.files.items()
            for key in flattened(keys)
            if self._has_moved(file, key) and is_at_least(server.minecraft, _SINCE.get(key, "0"))
        ]

    def mistakes(self) -> Iterator[str]:
        """A sentence for each key or file that the config sets and the server would ignore."""
        server = self._server
        title = f"{server.settings.type} {server.minecraft}"
        for file, keys in [(PROPERTIES_FILE, server.settings.properties), *server.chosen_files()]:
            if self._is_listed(file):
                for key in flattened(keys).keys() - {COMPRESSION_LEVEL}:
                    if not self.has(file, key):
                        yield f"{title} has no '{key}' in {file}. {self._nearest(file, key)}"
            elif server.type.writes_settings and (hint := self._instead_of(file)):
                yield f"{title} has no {file}. {hint}"

    def _has_moved(self, file: str, key: str) -> bool:
        return (self._stock / file).exists() and not self.has(file, key)

    def _is_listed(self, file: str) -> bool:
        """Whether a file lists all its keys.
        A mod's .properties often has only the changed ones."""
        if file.lower().endswith(".properties") or not self._server.type.writes_settings:
            return bool(self.defaults(file))
        return bool(self._keys_of(file))

    def _keys_of(self, file: str) -> list[str]:
        if file not in self._known:
            files = (each / name for each in self._folders for name in {file, _usual_file(file)})
            self._known[file] = [key for each in files for key in _patterns(read_settings(each))]
        return self._known[file]

    @property
    def _stock_files(self) -> list[str]:
        found = (each for kind in ("yml", "toml") for each in self._stock.rglob(f"*.{kind}"))
        return sorted(each.relative_to(self._stock).as_posix() for each in found)

    def _nearest(self, file: str, key: str) -> str:
        usual, last = _WORLD_SECTION.sub(_DEFAULT_SECTION, key), key.rpartition(".")[2]
        for name in dict.fromkeys([file, *self._stock_files]):
            alike = [each for each in self._keys_of(name) if each.rpartition(".")[2] == last]
            if found := difflib.get_close_matches(usual, alike, 1, 0 if name == file else 0.6):
                return f"Did you mean '{found[0]}'{f' in {name}' * (name != file)}?"
        (nearest,) = difflib.get_close_matches(usual, self._keys_of(file), 1, 0)
        return f"Did you mean '{nearest}'?"

    def _instead_of(self, file: str) -> str | None:
        """What to say of a file that the server lacks. None if a mod or plugin may yet write it."""
        if any((folder / file).exists() for folder in self._folders):
            return None
        by_name = {PurePosixPath(each).name: each for each in self._stock_files}
        name, server = PurePosixPath(file).name.lower(), self._server
        close = difflib.get_close_matches(name, by_name.keys() - {"config.yml"}, 1, _CLOSE_NAMES)
        if close and not file.startswith("plugins/"):
            return f"Did you mean {by_name[close[0]]}?"
        if server.addons or server.settings.modpack or server.settings.folder:
            return None
        return "It has no mod or plugin either that could read it."


def refuse_unknown_keys(servers: Iterable[Server]) -> None:
    """Raises for a key that a server would ignore. Skips servers that are not installed yet."""
    for server in servers:
        has_keys = server.settings.properties or server.chosen_files()
        installation = has_keys and server.type.writes_settings and installation_of(server)
        if installation and (installation.folder / STOCK_FILES).exists():
            who = f"{server.variant.of} with {server.variant}" if server.variant else server.name
            for mistake in sorted(Keys(server).mistakes()):
                raise UserError(f"{who}: {mistake}")


def _usual_file(file: str) -> str:
    return _WORLD_FILES.get(Path(file).name, file)


def _patterns(settings: Mapping[str, Any], above: str = "") -> Iterator[str]:
    """Patterns for the keys of a file. A section that is written empty takes any key."""
    for key, value in settings.items():
        name = f"{above}{key}".replace("[", "[[]")
        if isinstance(value, Mapping):
            yield from _patterns(value, f"{name}.") if value else [f"{name}.*"]
        else:
            yield name
