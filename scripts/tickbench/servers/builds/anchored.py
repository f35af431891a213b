"""A patch folder: files to add, and edits that are placed by an anchor and not by a line number."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from tickbench.base.document import read_document
from tickbench.base.errors import UserError
from tickbench.base.settings import Settings, Word, matching
from tickbench.servers.builds.tree import ALREADY_APPLIED, Text, Tree
from tickbench.servers.recipes import InnerPath

MANIFEST = "patch.yaml"


class Edit(Settings):
    file: InnerPath
    anchor: Annotated[str, matching(r"(?s).*\S.*", "some text")]
    """Text that must occur exactly once. With none of the keys below, that is all the edit asks."""
    before: str | None = None
    """Lines to put above the anchor's first line."""
    after: str | None = None
    """Lines to put below its last line."""
    replace: str | None = None
    """Takes the place of the anchor itself."""

    @model_validator(mode="after")
    def _check_one_way(self) -> Self:
        if self.replace is not None and (self.before or self.after):
            raise ValueError("'replace' cannot go with 'before' or 'after'")
        return self

    def applied_to(self, content: str) -> str:
        if self._is_in(content):
            raise UserError(f"{self.file}: {ALREADY_APPLIED}, at '{self._anchor_in_short}'")
        found = self._find_anchor(content)
        start = content.rfind("\n", 0, found.start()) + 1
        line = content[start : found.end()]
        indent = line[: len(line) - len(line.lstrip())]
        if self.replace is not None:
            text = textwrap.indent(self.replace, indent).strip()
            return content[: found.start()] + text + content[found.end() :]
        rest_of_line, line_end, rest = content[found.end() :].partition("\n")
        lines = [
            *_indented(self.before, indent),
            line + rest_of_line,
            *_indented(self.after, indent),
        ]
        return content[:start] + "\n".join(lines) + line_end + rest

    @property
    def _anchor_in_short(self) -> str:
        return self.anchor.strip().partition("\n")[0][:100]

    def _find_anchor(self, content: str) -> re.Match[str]:
        found = list(re.finditer(_pattern(self.anchor), content))
        if len(found) == 1:
            return found[0]
        lines = ", ".join(str(content.count("\n", 0, each.start()) + 1) for each in found[:10])
        problem = f"occurs {len(found)} times, on lines {lines}" if found else "is missing"
        raise UserError(f"{self.file}: the anchor '{self._anchor_in_short}' {problem}")

    def _is_in(self, content: str) -> bool:
        anchor = _pattern(self.anchor)
        if self.replace:
            others, count = re.subn(_pattern(self.replace), "", content)
            # The new text may be a part of the anchor, as when an edit only deletes.
            is_spent = not re.search(anchor, content if self.replace in self.anchor else others)
            return bool(count) and is_spent
        above = rf"{_pattern(self.before)}\s*\n.*" if self.before else ""
        below = rf".*\n\s*{_pattern(self.after)}" if self.after else ""
        return bool((above or below) and re.search(above + anchor + below, content))


class Changes(Settings):
    add: dict[InnerPath, InnerPath] = Field(default_factory=dict)
    """Each new file's path in the source, and its path in the patch's folder."""
    edits: list[Edit] = Field(default_factory=list)
    """The edits, which are made in order."""

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not self.add and not self.edits:
            raise ValueError("needs 'add' or 'edits'")
        return self


class Manifest(Settings):
    types: dict[Word, Changes]


@dataclass(frozen=True)
class AnchoredPatch:
    added: dict[str, str]
    edits: list[Edit]

    @classmethod
    def read(cls, folder: Path, *type_names: str) -> "AnchoredPatch":
        """Reads a patch folder's entry for the first of the types that it has one for."""
        document = read_document(folder / MANIFEST)
        types = document.validate(Manifest, document.data, ()).types
        if not (name := next((name for name in type_names if name in types), None)):
            raise UserError(f"{folder.name} patches {', '.join(types)}, but not {type_names[0]}")
        added = {}
        for path, own in types[name].add.items():
            if not (folder / own).is_file():
                raise document.error(("types", name, "add", path), f"{folder} has no file {own}")
            added[path] = Text.read(folder / own, own).content.removeprefix("\ufeff")
        return cls(added, types[name].edits)

    def content(self) -> object:
        return [self.added, [edit.model_dump(exclude_none=True) for edit in self.edits]]

    def apply(self, tree: Tree) -> None:
        for path, content in self.added.items():
            Text.new(tree.locate(path), path, content).save()
        for edit in self.edits:
            text = Text.read(tree.locate(edit.file), edit.file)
            text.content = edit.applied_to(text.content)
            text.save()


def _pattern(text: str) -> str:
    """A pattern that matches the text's lines however they are indented."""
    lines = (re.escape(line.strip()) for line in text.split("\n") if line.strip())
    return r"[ \t]*\n\s*".join(lines)


def _indented(text: str | None, indent: str) -> list[str]:
    return textwrap.indent(text, indent).removesuffix("\n").split("\n") if text else []
