"""Reading what a console says."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator

from tickbench.base import paths
from tickbench.base.document import Document
from tickbench.base.settings import Command, Settings

DIALECTS_FILE = paths.WORKFLOW / "config" / "dialects.yaml"
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|§.")


def _with_a_group(pattern: re.Pattern[str]) -> re.Pattern[str]:
    if not pattern.groups:
        raise ValueError("should have a group around the value")
    return pattern


def _naming_an_addon(pattern: re.Pattern[str]) -> re.Pattern[str]:
    if not {"name", "version"} <= pattern.groupindex.keys():
        raise ValueError("should have the groups (?P<name>...) and (?P<version>...)")
    return pattern


def _with_a_name(pattern: re.Pattern[str]) -> re.Pattern[str]:
    if "name" not in pattern.groupindex:
        raise ValueError("should have the group (?P<name>...)")
    return pattern


_Named = Annotated[re.Pattern[str], AfterValidator(_with_a_name)]
_Value = Annotated[re.Pattern[str], AfterValidator(_with_a_group)]
_Addon = Annotated[re.Pattern[str], AfterValidator(_naming_an_addon)]


class Dialect(Settings):
    prefix: re.Pattern[str]
    ready: re.Pattern[str]
    marker_command: Command
    marker_reply: _Value
    game_time: _Value
    count_command: Command
    mob_data: str
    entity_count: _Value
    block_count: _Value
    condition_result: _Value
    acknowledged_commands: re.Pattern[str]
    acknowledgement: re.Pattern[str]
    answers: dict[re.Pattern[str], Command]
    fatal: list[re.Pattern[str]]
    causes: list[re.Pattern[str]]
    remedies: list[re.Pattern[str]]
    forced: re.Pattern[str]
    refused: list[re.Pattern[str]]
    world_opened: _Value
    world_created: re.Pattern[str]
    world_settings: _Value
    distance: _Value
    stopping: re.Pattern[str]
    world_saved: re.Pattern[str]
    plugin_enabled: _Addon
    plugin_disabled: _Addon
    plugin_threw: list[_Named]
    plugin_bundled: _Named
    mod_listed: list[_Addon]
    addon_failures: list[re.Pattern[str]]

    @property
    def counting_kills(self) -> bool:
        return self.count_command.startswith("kill ")

    def with_replies(self, replies: Mapping[str, Any]) -> "Dialect":
        return Dialect.model_validate({**dict(self), **replies})

    def message(self, line: str) -> str:
        return self.prefix.sub("", _COLOUR.sub("", line), count=1).strip()

    def is_fatal(self, message: str) -> bool:
        return any(pattern.match(message) for pattern in self.fatal)

    def is_refusal(self, message: str) -> bool:
        return any(pattern.match(message) for pattern in self.refused)

    def entity_counts(self, messages: Iterable[str]) -> list[int]:
        replies = filter(None, map(self.entity_count.match, messages))
        # Any later group stands for a reply that names a single entity.
        return [int(reply[1] or bool(reply.lastindex)) for reply in replies]

    def counts(self, messages: list[str]) -> list[int]:
        """The counts of entities, items or blocks in replies.
        A test that passes with none gives 1."""
        fills = filter(None, map(self.block_count.match, messages))
        bare = (each for each in messages if not self.entity_count.match(each))
        passes = [1 for each in bare if self.condition_result.fullmatch(each)]
        return [*self.entity_counts(messages), *(int(each[1] or 0) for each in fills), *passes]

    def condition_held(self, messages: Iterable[str]) -> bool | None:
        """Whether the last `execute if` among these messages passed. None if there is none."""
        answers = list(filter(None, map(self.condition_result.match, messages)))
        return bool(answers[-1][1]) if answers else None

    def difficulties(self, messages: Iterable[str]) -> set[str]:
        return {reply[1].lower() for reply in filter(None, map(self.marker_reply.match, messages))}


@functools.cache
def dialect_named(name: str) -> Dialect:
    return Dialect.model_validate(yaml.safe_load(DIALECTS_FILE.read_bytes())[name])


def check_replies(document: Document, section: str, name: str) -> None:
    """Checks the `replies` of a server or a type, so that an error names the line at fault."""
    replies = document.data[section][name].get("replies")
    if isinstance(replies, dict):
        # Each key stands alone, so any dialect will do for the others.
        whole = dict(dialect_named("vanilla")) | replies
        document.validate(Dialect, whole, (section, name, "replies"))
