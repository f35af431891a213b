"""What a Maven repository says of its files."""

import contextlib
from xml.etree import ElementTree

import httpx

from tickbench.servers.downloads import web
from tickbench.servers.downloads.problems import shown
from tickbench.servers.downloads.requests import Apis


def versions_at(folder: str, apis: Apis) -> list[str]:
    """The versions in a Maven repository's folder, in no useful order."""
    url = f"{folder}/maven-metadata.xml"
    body = web.get(url, apis, httpx.Response.read)
    with contextlib.suppress(ElementTree.ParseError):
        listed = ElementTree.fromstring(body).find("{*}versioning/{*}versions")
        if listed is not None:
            return [(version.text or "").strip() for version in listed]
    raise web.unexpected_reply(shown(url), f"expected a list of versions, but saw {body[:200]!r}")


def checksum_beside(url: str, apis: Apis) -> str | None:
    """The checksum that Maven keeps beside a file. Older files have only a SHA-1."""
    for algorithm in ("sha256", "sha1"):
        with contextlib.suppress(web.NotFound):
            words = web.get(f"{url}.{algorithm}", apis, httpx.Response.read).split()
            return f"{algorithm}:{b''.join(words[:1]).decode('latin-1')}"
    return None
