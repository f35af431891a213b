"""The versions of the game that the bots can join."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator

from tickbench.base.settings import folded
from tickbench.bots.light.ids import known_protocols, reported_protocol
from tickbench.servers.server import Server

ClientName = Annotated[Literal["mineflayer", "light"], BeforeValidator(folded)]
DEFAULT_CLIENT = "mineflayer"

# By mineflayer's name for each protocol. Older games word their replies differently.
_RELEASES = {
    "1.20.1": ("1.20", "1.20.1"),
    "1.20.2": ("1.20.2",),
    "1.20.4": ("1.20.3", "1.20.4"),
    "1.20.6": ("1.20.5", "1.20.6"),
    "1.21.1": ("1.21", "1.21.1"),
    "1.21.3": ("1.21.2", "1.21.3"),
    "1.21.4": ("1.21.4",),
    "1.21.5": ("1.21.5",),
    "1.21.6": ("1.21.6",),
    "1.21.8": ("1.21.7", "1.21.8"),
    "1.21.9": ("1.21.9", "1.21.10"),
    "1.21.11": ("1.21.11",),
    "26.1": ("26.1", "26.1.1", "26.1.2"),
}
_MINEFLAYER = {release: name for name, releases in _RELEASES.items() for release in releases}


def client_tools(client: ClientName | Literal["none"] | None) -> tuple[str, ...]:
    if client == "none":
        return ()
    return ("light-client",) if client == "light" else ("bots",)


def client_for(minecraft: str) -> ClientName | None:
    if minecraft in known_protocols():
        return "light"
    return "mineflayer" if minecraft in _MINEFLAYER else None


def protocol_of(server: Server, client: ClientName | None) -> object:
    """What to tell this client when it joins. None if it cannot."""
    if client == "light" and (own := server.settings.protocol):
        return reported_protocol(own.number, own.report)
    return _built_in(client).get(server.minecraft)


def protocol_refusal(server: Server, client: ClientName | None) -> str | None:
    if protocol_of(server, client):
        return None
    name = "the light client" if client == "light" else "mineflayer"
    other: ClientName = "mineflayer" if client == "light" else "light"
    advice = (
        f"Set 'client: {other}'"
        if protocol_of(server, other)
        else "The light client can learn it from the server's 'protocol' key: "
        "see docs/reference/clients.md"
    )
    known = ", ".join(_built_in(client))
    return f"{name} cannot join Minecraft {server.minecraft}, only {known}. {advice}"


def can_play(server: Server, client: ClientName | None) -> bool:
    """Whether it has the packets to build, fight and chat with."""
    protocol = protocol_of(server, client)
    return not isinstance(protocol, dict) or "chat" in protocol["ids"]["play"]["serverbound"]


def _built_in(client: ClientName | None) -> Mapping[str, object]:
    return known_protocols() if client == "light" else _MINEFLAYER
