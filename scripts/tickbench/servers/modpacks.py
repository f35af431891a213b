"""Modrinth modpacks (.mrpack). A pack is a stranger's file, so all that it says is checked.

Every dry run loads this, so it is light.
"""

import codecs
import contextlib
import re
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Annotated, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, AliasPath, BaseModel, ConfigDict, Field, ValidationError

from tickbench.base.errors import UserError
from tickbench.base.settings import Word, matching
from tickbench.base.words import printable
from tickbench.servers.downloads.problems import first_mismatch, shown, write_failure
from tickbench.servers.downloads.requests import Apis, Artifact, Url, Version, is_plain_name

Loader = Literal["vanilla", "fabric", "quilt", "forge", "neoforge"]

FORMAT = 1
INDEX = "modrinth.index.json"
HOSTS = ("cdn.modrinth.com", "github.com", "raw.githubusercontent.com", "gitlab.com")
"""The hosts that the format's specification lets a pack on Modrinth name."""
MOST_INDEX_BYTES = 16 * 2**20
MOST_DOWNLOADS = 5_000
MOST_ADDRESSES = 16
MOST_ENTRIES = 100_000
MOST_BYTES = 8 * 2**30
"""The limit on a pack's downloads and unpacked overrides together."""

_LAYERS = ("overrides", "server-overrides")
_LOADERS: dict[str, Loader] = {
    "fabric-loader": "fabric",
    "quilt-loader": "quilt",
    "forge": "forge",
    "neoforge": "neoforge",
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


def _inside(path: str) -> str:
    """A pack's path with forward slashes, refused if it could lead out of the server's folder."""
    parts = [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]
    plain = "/".join(parts)
    # Windows drops the dots and spaces that end a name, so '.. ' climbs too.
    climbs = any(not part.strip(". ") for part in parts)
    if not parts or climbs or path.startswith(("/", "\\")) or plain[1:2] == ":":
        raise ValueError(f"should stay inside the server's folder, but is {path!r:.200}")
    if re.search(r"[\x00-\x1f]", path):
        raise ValueError(f"should have no control character, but is {path!r:.200}")
    return plain


_Label = Annotated[str, AfterValidator(lambda text: " ".join(printable(text).split())[:200])]


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class PackFile(_Model):
    """A file that the pack lists, to be downloaded."""

    path: Annotated[str, AfterValidator(_inside)]
    sha512: Annotated[Word, matching(r"[0-9a-f]{128}", "128 hexadecimal digits")] = Field(
        validation_alias=AliasPath("hashes", "sha512")
    )
    urls: tuple[Url, ...] = Field(validation_alias="downloads", max_length=MOST_ADDRESSES)
    size: int = Field(0, validation_alias="fileSize", ge=0)
    """Its size as the pack states it. The format does not promise that it is right."""
    on_server: Word = Field("required", validation_alias=AliasPath("env", "server"))
    on_client: Word = Field("required", validation_alias=AliasPath("env", "client"))


class _Header(_Model):
    format: int = Field(validation_alias="formatVersion")


class _Index(_Model):
    game: Literal["minecraft"]
    name: _Label
    version: _Label = Field(validation_alias="versionId")
    files: list[PackFile]
    minecraft: Version = Field(validation_alias=AliasPath("dependencies", "minecraft"))
    dependencies: dict[str, Version]


_M = TypeVar("_M", bound=_Model)


@dataclass(frozen=True)
class Modpack:
    name: str
    version: str
    minecraft: str
    loader: Loader
    build: str | None
    """The loader's version."""
    files: tuple[PackFile, ...]
    """The downloads that a server needs."""
    overrides: dict[str, zipfile.ZipInfo]
    """What the pack itself holds for a server, by its path in the server's folder."""


def read_modpack(file: Path) -> Modpack:
    """Reads a `.mrpack` file, offline."""
    with _opened(file) as archive:
        return _read(archive)


def install_modpack(file: Path, folder: Path, apis: Apis) -> list[str]:
    """Returns the jars that it disabled, as Modrinth knows them to be for clients only.

    It writes nothing into the folder until every download is in the cache.
    """
    from tickbench.servers.client_mods import disable_client_mods  # slow to load

    with _opened(file) as archive:
        pack = _read(archive)
        room = MOST_BYTES - sum(entry.file_size for entry in pack.overrides.values())
        cached = {}
        for listed, urls in [(each, _allowed_urls(each, apis)) for each in pack.files]:
            cached[listed.path] = _fetch_any(listed, urls, apis, room)
            room -= cached[listed.path].stat().st_size
            _check_size(MOST_BYTES - room)
        for path, source in cached.items():
            with source.open("rb") as stream:
                _place(stream, folder, path)
        for path, entry in pack.overrides.items():
            with archive.open(entry) as stream:
                _place(stream, folder, path)
        doubtful = {folder / path: urls for path, urls in _mods_for_both_sides(pack).items()}
        return disable_client_mods(doubtful, pack.loader, apis)


def _mods_for_both_sides(pack: Modpack) -> dict[str, tuple[str, ...]]:
    """The addresses of each mod that the pack gives to clients and servers alike."""
    listed = {each.path: each.urls for each in pack.files if each.on_client != "unsupported"}
    for path, entry in pack.overrides.items():
        listed[path] = ()
        if _entry_path(entry.filename).lower().startswith(_LAYERS[1]):
            del listed[path]
    return {path: urls for path, urls in listed.items() if re.fullmatch(r"mods/[^/]+\.jar", path)}


@contextlib.contextmanager
def _opened(file: Path) -> Iterator[zipfile.ZipFile]:
    """Puts the pack's name before each error."""
    try:
        if not file.is_file():
            raise UserError("There is no such file. Give the path of a .mrpack file.")
        with zipfile.ZipFile(file) as archive:
            yield archive
        return
    except UserError as error:
        problem = str(error)
    except _DAMAGE as error:
        problem = f"It is not a whole zip file ({error}). Download the .mrpack file again."
    except OSError as error:
        problem = f"It could not be read: {error.strerror}."
    raise UserError(printable(f"The modpack {file}: {problem}"))


def _read(archive: zipfile.ZipFile) -> Modpack:
    if (count := len(archive.infolist())) > MOST_ENTRIES:
        raise UserError(f"It holds {count:,} entries, and the limit is {MOST_ENTRIES:,}.")
    entries = _entries(archive)
    index = _index(archive, entries)
    if (count := len(index.files)) > MOST_DOWNLOADS:
        raise UserError(f"It lists {count:,} downloads, and the limit is {MOST_DOWNLOADS:,}.")
    files = {each.path: each for each in index.files if each.on_server != "unsupported"}
    overrides = {}
    for layer in _LAYERS:
        for name, entry in entries.items():
            top, _, path = name.partition("/")
            if top.lower() == layer and path:
                overrides[_entry_path(path)] = _readable(entry)
    _check_size(
        sum(each.size for each in files.values())
        + sum(entry.file_size for entry in overrides.values())
    )
    loader, build = _loader(index.dependencies)
    needed = tuple(files.values())
    return Modpack(index.name, index.version, index.minecraft, loader, build, needed, overrides)


def _entries(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    files = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    return {_entry_path(entry.filename): entry for entry in files}


def _entry_path(name: str) -> str:
    try:
        return _inside(name)
    except ValueError as error:
        raise UserError(f"A path in it {error}.") from None


def _readable(entry: zipfile.ZipInfo) -> zipfile.ZipInfo:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise UserError(f"{entry.filename} in it is a link, and a pack may hold only files.")
    # zipfile bounds only what these two unpack to.
    is_usual = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if not is_usual or entry.flag_bits & 1:
        raise UserError(
            f"{entry.filename} in it is encrypted, or compressed by other than Deflate."
        )
    return entry


def _index(archive: zipfile.ZipFile, entries: dict[str, zipfile.ZipInfo]) -> _Index:
    folded = {name.lower(): entry for name, entry in entries.items()}
    if INDEX not in folded:
        raise UserError(_what_it_is_instead(archive, folded))
    if (size := folded[INDEX].file_size) > MOST_INDEX_BYTES:
        raise UserError(f"Its {INDEX} has {size:,} bytes, and the limit is {MOST_INDEX_BYTES:,}.")
    text = _start_of(archive, folded[INDEX]).removeprefix(codecs.BOM_UTF8)
    if (found := _parse(_Header, text).format) != FORMAT:
        raise UserError(f"It has formatVersion {found}, and this tickbench reads {FORMAT}.")
    return _parse(_Index, text)


def _start_of(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(_readable(entry)) as stream:
        return stream.read(MOST_INDEX_BYTES)  # with no size, it would unpack past the stated one


def _parse(shape: type[_M], text: bytes) -> _M:
    try:
        return shape.model_validate_json(text)
    except ValidationError as error:
        raise UserError(f"In its {INDEX}, {first_mismatch(error)}.") from None


def _what_it_is_instead(archive: zipfile.ZipFile, entries: dict[str, zipfile.ZipInfo]) -> str:
    manifest = entries.get("manifest.json")
    if manifest and b'"minecraft' in _start_of(archive, manifest):
        return (
            "It is a CurseForge pack, which names its mods by numbers and gives no addresses. "
            "Export it as a .mrpack, or install its server pack and give that folder as 'from'."
        )
    if nested := next((name for name in entries if name.endswith(f"/{INDEX}")), None):
        return f"{INDEX} belongs at its top, but is at {nested}. Zip the folder's content."
    return (
        f"It has no {INDEX}, so it is not a Modrinth pack. If it holds a server's folder, unpack "
        "it and give that as 'from'."
    )


def _loader(dependencies: dict[str, str]) -> tuple[Loader, str | None]:
    named = [name for name in dependencies if name != "minecraft"]
    if not named:
        return "vanilla", None
    if len(named) > 1 or named[0] not in _LOADERS:
        raise UserError(
            f"It depends on {' and '.join(named):.200}, but a server has one of: "
            f"{', '.join(_LOADERS)}."
        )
    return _LOADERS[named[0]], dependencies[named[0]]


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise UserError(f"Its files come to {size:,} bytes, and the limit is {MOST_BYTES:,}.")


def _allowed_starts(apis: Apis) -> tuple[str, ...]:
    """The prefixes that a download's address may have. Two URL parsers could disagree on a host."""
    own = urlsplit(shown(apis.modrinth))
    return (*(f"https://{host}/" for host in HOSTS), f"{own.scheme}://{own.netloc}/".lower())


def _allowed_urls(listed: PackFile, apis: Apis) -> list[str]:
    starts = _allowed_starts(apis)
    if allowed := [url for url in listed.urls if url.lower().startswith(starts)]:
        return allowed
    named = ", ".join(map(shown, listed.urls)) or "no address"
    raise UserError(
        f"It would get {listed.path} from {named}, but a pack may name only {', '.join(starts)}. "
        "Nothing was downloaded."
    )


def _fetch_any(listed: PackFile, urls: list[str], apis: Apis, room: int) -> Path:
    from tickbench.servers.downloads import fetch, web  # slow to load, and only set-up needs them

    # The allowed hosts redirect to storage under names that change.
    starts = ("https://", *_allowed_starts(apis))
    bounds = web.Bounds(lambda url: url.lower().startswith(starts), room)
    name, problems = listed.path.rpartition("/")[2], []
    for url in urls:
        artifact = Artifact(
            url=url,
            file_name=name if is_plain_name(name) else "download",
            checksum=f"sha512:{listed.sha512}",
            version="",
        )
        try:
            return fetch.fetch_within(bounds, artifact, apis)
        except UserError as error:
            problems.append(str(error))
    raise UserError(f"Could not get {listed.path}. {' '.join(problems)}")


def _place(content: IO[bytes], folder: Path, path: str) -> None:
    target = folder / path
    try:
        if not target.resolve().is_relative_to(folder.resolve()):
            raise UserError(f"{path} would land outside {folder}, through a link there.")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)  # it may be a hard link
        with target.open("xb") as stream:
            shutil.copyfileobj(content, stream)
    except OSError as error:
        raise write_failure(f"{path} in {folder}", error) from None
