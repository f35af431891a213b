"""The versions of the game that the bots can join."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator

from tickbench.bots.light.ids import known_protocols
from tickbench.config.fields import folded

ClientName = Annotated[Literal["mineflayer", "light"], BeforeValidator(folded)]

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


def client_tools(client: ClientName | None) -> tuple[str, ...]:
    return ("light-client",) if client == "light" else ("bots",)


def protocols_of(client: ClientName | None) -> Mapping[str, object]:
    """By release: what to tell this client when it joins."""
    return known_protocols() if client == "light" else _MINEFLAYER


def protocol_refusal(minecraft: str, client: ClientName | None = None) -> str | None:
    if minecraft in (known := protocols_of(client)):
        return None
    name = "the light client" if client == "light" else "mineflayer"
    other: ClientName = "mineflayer" if client == "light" else "light"
    advice = f". Set 'client: {other}'" if minecraft in protocols_of(other) else ""
    return f"{name} cannot join Minecraft {minecraft}, only {', '.join(known)}{advice}"
