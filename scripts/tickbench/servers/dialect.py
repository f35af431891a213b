"""Reading what a console says."""

import functools
import re
from collections.abc import Iterable

import yaml
from pydantic import BaseModel

from tickbench import paths

DIALECTS_FILE = paths.WORKFLOW / "config" / "dialects.yaml"
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|§.")


class Dialect(BaseModel):
    prefix: re.Pattern[str]
    ready: re.Pattern[str]
    marker_command: str
    marker_reply: re.Pattern[str]
    entity_count: re.Pattern[str]
    fatal: list[re.Pattern[str]]
    refused: list[re.Pattern[str]]

    def message(self, line: str) -> str:
        return self.prefix.sub("", _COLOUR.sub("", line), count=1).strip()

    def is_fatal(self, message: str) -> bool:
        return any(pattern.match(message) for pattern in self.fatal)

    def refusals(self, lines: Iterable[str]) -> list[str]:
        messages = map(self.message, lines)
        return [text for text in messages if any(refusal.match(text) for refusal in self.refused)]

    def entity_counts(self, lines: Iterable[str]) -> list[int]:
        replies = (self.entity_count.match(self.message(line)) for line in lines)
        return [int(reply[1] or 0) for reply in replies if reply]


@functools.cache
def dialect_named(name: str) -> Dialect:
    return Dialect.model_validate(yaml.safe_load(DIALECTS_FILE.read_bytes())[name])
