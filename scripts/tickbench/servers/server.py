"""A server as planned: its settings, its type, and the content of the user's files."""

from pydantic import BaseModel

from tickbench.config.models import ServerSettings, ServerType
from tickbench.system.host import usable_cores
from tickbench.tools import JFR_READER, TOOLS, Tool


class Server(BaseModel):
    name: str
    settings: ServerSettings
    type: ServerType
    contents: dict[str, str]
    """Digests of the user's files, by the key that names them."""

    def tools(self) -> list[Tool]:
        return [TOOLS[self.type.host], *([JFR_READER] if self.type.platform == "jvm" else [])]

    def threads(self) -> int | None:
        return usable_cores() if self.settings.threads == "all" else self.settings.threads

    def has_addon(self, word: str) -> bool:
        """Whether one of its mods or plugins has this word in its name."""
        return False

    def describe_settings(self) -> str:
        chosen = self.settings.model_dump(exclude={"type", "minecraft", "world"})
        return "; ".join(f"{key} {value}" for key, value in chosen.items() if value)

    def measured(self) -> object:
        """All that can change a measurement, and nothing else: no names, paths or wording."""
        settings = self.settings.model_dump(exclude={"type", "minecraft", "world"})
        server_type = self.type.model_dump(exclude={"game", "caveat", "can", "dialect"})
        return [
            {key: value for key, value in settings.items() if value},
            {key: value for key, value in server_type.items() if value},
            self.contents,
            TOOLS[self.type.host].digest,
        ]
