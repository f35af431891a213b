"""What can be asked for, where, and what comes back. Every dry run loads this, so it is light."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Literal
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator

from tickbench.base.digests import digest_of
from tickbench.base.settings import Settings, Word, matching

LATEST = "latest"

# No folders, and nothing that Windows forbids or keeps for a device.
_PLAIN_NAME = (
    r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))"
    r'(?![-. ])[^\x00-\x1f\x7f/\\:*?"<>|]{1,200}(?<![. ])'
)
_CHECKSUM = r"md5:[0-9a-f]{32}|sha1:[0-9a-f]{40}|sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}"


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    if not is_web or not url.isprintable():
        raise ValueError(f"should be an http:// or https:// address, but found {url!r:.60}")
    return url


# pydantic is slow to read the signature of str.strip itself.
Url = Annotated[str, AfterValidator(lambda url: url.strip()), AfterValidator(_web_address)]
BaseUrl = Annotated[Url, AfterValidator(lambda url: url.rstrip("/"))]
Sha256 = Annotated[Word, matching(r"[0-9a-f]{64}", "a SHA-256 of 64 hexadecimal digits")]
Checksum = Annotated[Word, matching(_CHECKSUM, "md5:, sha1:, sha256: or sha512: and its digits")]
FileName = Annotated[str, matching(_PLAIN_NAME, "a plain file name")]
Contact = Annotated[str, matching(r"[ -~]{1,200}", "one line of up to 200 ASCII characters")]
# It goes into paths and onto an installer's command line.
Version = Annotated[str, matching(r"[0-9][A-Za-z0-9.+_-]{0,63}", "a version number")]
ServerApi = Literal[
    "mojang",
    "fill",
    "fabric",
    "quilt",
    "neoforge",
    "forge",
    "shreddedpaper",
    "leaf",
    "purpur",
    "canvas",
]


class Apis(Settings):
    """Where servers, mods and plugins are looked up."""

    mojang: BaseUrl = "https://piston-meta.mojang.com"
    """The base address of Mojang's list of game versions."""
    fill: BaseUrl = "https://fill.papermc.io/v3"
    """The base address of PaperMC's API, for Paper and Folia."""
    fabric: BaseUrl = "https://meta.fabricmc.net/v2"
    """The base address of Fabric's API."""
    quilt: BaseUrl = "https://meta.quiltmc.org/v3"
    """The base address of Quilt's API."""
    neoforge: BaseUrl = "https://maven.neoforged.net/releases"
    """The base address of NeoForge's Maven repository."""
    forge: BaseUrl = "https://maven.minecraftforge.net"
    """The base address of Forge's Maven repository."""
    forge_promotions: BaseUrl = "https://files.minecraftforge.net"
    """The base address of the site that says which builds of Forge are recommended."""
    shreddedpaper: BaseUrl = "https://api.multipaper.io/v2"
    """The base address of MultiPaper's API, for ShreddedPaper."""
    leaf: BaseUrl = "https://api.leafmc.one/v2"
    """The base address of Leaf's API."""
    purpur: BaseUrl = "https://api.purpurmc.org/v2"
    """The base address of Purpur's API."""
    canvas: BaseUrl = "https://canvasmc.io/api/v2"
    """The base address of Canvas's API."""
    modrinth: BaseUrl = "https://api.modrinth.com/v2"
    """The base address of Modrinth's API, for mods and plugins."""
    spark: BaseUrl = "https://spark-usercontent.lucko.me"
    """The base address of the service that holds the profiles behind spark's links."""
    contact: Contact = "Minecraft server benchmark; no contact given"
    """Your web or email address, sent in the User-Agent of every request. PaperMC asks for one."""


class Artifact(Settings):
    """One file to download."""

    url: Url
    file_name: FileName
    checksum: Checksum | None = None
    """The file's checksum, or None where the maker publishes none."""
    version: str
    """The version, for people to read."""
    minecraft: str | None = None
    java: int | None = None
    """The oldest Java that runs it, where the maker says."""
    build: Version | None = None
    """The version of the mod loader that it installs, without the game's."""


class ServerRequest(Settings):
    api: ServerApi
    project: str
    base: BaseUrl | None = None
    """The address of a fork's own API, which has the shape of `api`."""
    minecraft: str
    build: str = LATEST
    """The build. For Fabric and Quilt it is LOADER or LOADER/INSTALLER, and Mojang has none."""

    @property
    def key(self) -> str:
        # Two forks may both call their project paper. An address may hold a password.
        api = f"{self.api}@{digest_of(self.base, 16)}" if self.base else self.api
        release = f"{api}/{self.project}/{self.minecraft}"
        return release if self._is_whole_release else f"{release}/{self.build}"

    @property
    def is_pinned(self) -> bool:
        builds = [] if self._is_whole_release else self.build.split("/")
        return LATEST not in (self.minecraft, *builds)

    @property
    def _is_whole_release(self) -> bool:
        return self.api == "mojang" and self.build == LATEST


class ModrinthRequest(Settings):
    project: str
    """A slug or an id."""
    version: str = LATEST
    """An id, a full version number, or a whole token of one."""
    loader: str
    """The server's own. Files for the loaders that it descends from are taken too."""
    minecraft: str

    @property
    def key(self) -> str:
        return f"modrinth/{self.project}/{self.loader}/{self.minecraft}/{self.version}"

    @property
    def is_pinned(self) -> bool:
        return LATEST not in (self.minecraft, self.version)


class UrlRequest(Settings):
    url: Url
    sha256: Sha256

    @property
    def key(self) -> str:
        """Its key in the lock file, without the address, which may hold a token."""
        return f"url/{self.artifact.file_name}/{self.sha256}"

    @property
    def is_pinned(self) -> bool:
        return True

    @property
    def artifact(self) -> Artifact:
        return Artifact(
            url=self.url,
            file_name=_jar_name(self.url, self.sha256),
            checksum=f"sha256:{self.sha256}",
            version=f"SHA-256 {self.sha256[:12]}",
        )


class AddressRequest(Settings):
    """An address with no checksum. What it holds may change, so the lock file pins that."""

    url: Url

    @property
    def key(self) -> str:
        """Its key in the lock file, with only a digest of the address, which may hold a token."""
        return f"address/{self.file_name}/{digest_of(self.url, 16)}"

    @property
    def is_pinned(self) -> bool:
        return False

    @property
    def file_name(self) -> str:
        return _jar_name(self.url, digest_of(self.url, 16))


def is_plain_name(name: str) -> bool:
    return bool(re.fullmatch(_PLAIN_NAME, name))


def _jar_name(url: str, digest: str) -> str:
    name = PurePosixPath(unquote(urlsplit(url).path)).name
    # Servers load only files named *.jar, and many addresses end in /download.
    if name.endswith(".jar") and is_plain_name(name):
        return name
    return f"download-{digest[:12]}.jar"


Request = ServerRequest | ModrinthRequest | UrlRequest | AddressRequest
