"""Unified diffs, as git, diff and Paper write them. A hunk may move, but its context must match."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import astuple, dataclass, field
from pathlib import Path

from unidiff import errors, patch

from tickbench.base.errors import UserError
from tickbench.servers.builds.tree import ALREADY_APPLIED, Text, Tree

MAX_BYTES = 20_000_000
_NO_FILE = "/dev/null"
_PAPERS_HEADER = re.compile(r"^(@@ -[\d,]+ \+)_")
_NO_LINE_END = "\\ No newline at end of file\n"
_NOT_TEXT_EDITS = ("GIT binary patch", "Binary files ", "rename from ", "copy from ")


@dataclass
class Hunk:
    start: int
    """How many lines lie above it in the old file."""
    lines: list[tuple[str, str]] = field(default_factory=list)
    """The hunk's lines, each with its sign, and with its line end if it has one."""

    def side(self, sign: str) -> list[str]:
        return [text for own, text in self.lines if own in (" ", sign)]

    def nearest(self, sign: str, lines: list[str], expected: int) -> int | None:
        """Where one of its sides stands in a file."""
        wanted, present = list(map(_bare, self.side(sign))), list(map(_bare, lines))
        last = len(present) - len(wanted)
        places = range(last + 1)
        # Context on one side only means that the file ended on the other.
        opens_with_context, ends_with_context = self.lines[0][0] == " ", self.lines[-1][0] == " "
        if opens_with_context and not ends_with_context:
            places = places[-1:]
        elif ends_with_context and not opens_with_context and not self.start:
            places = places[:1]
        by_distance = sorted(places, key=lambda place: abs(place - expected))
        return next((at for at in by_distance if present[at : at + len(wanted)] == wanted), None)

    def place_in(self, lines: list[str], expected: int, name: str) -> int:
        old, new = (self.nearest(sign, lines, expected) for sign in "-+")
        if new is not None and self.side("+"):
            is_nearer = old is None or abs(new - expected) < abs(old - expected)
            if is_nearer or (new == expected and not self.side("-")):
                raise UserError(f"{name}:{new + 1}: {ALREADY_APPLIED}")
        if old is not None:
            return old
        for at, wanted in enumerate(self.side("-"), expected):
            if at >= len(lines) or _bare(lines[at]) != _bare(wanted):
                found = f"'{lines[at].strip():.100}'" if at < len(lines) else "the end of the file"
                raise UserError(f"{name}:{at + 1}: expected '{wanted.strip():.100}', found {found}")
        raise UserError(
            f"{name}:{expected + 1}: the hunk should reach the start or end of the file"
        )


@dataclass
class FileDiff:
    old: str
    new: str
    hunks: list[Hunk] = field(default_factory=list)

    def apply(self, tree: Tree) -> None:
        paths = [path for path in (self.new, self.old) if path != _NO_FILE]
        # The first folder is usually only a label, as in a/ and b/.
        spellings = [path.partition("/")[2] or path for path in paths] + paths
        file, name = tree.locate(*spellings), spellings[0]
        first = self.hunks[0]
        if self.old == _NO_FILE or not (first.start or first.side("-") or file.exists()):
            Text.new(file, name, "".join(first.side("+"))).save()
            return
        text = Text.read(file, name)
        lines, shift = _split(text.content), 0
        for hunk in self.hunks:
            place = hunk.place_in(lines, max(0, hunk.start + shift), name)
            old, new = hunk.side("-"), hunk.side("+")
            lines[place : place + len(old)] = new
            shift = place - hunk.start + len(new) - len(old)
        text.content = "".join(lines)
        if self.new == _NO_FILE and not lines:
            file.unlink()
        else:
            text.save()


@dataclass(frozen=True)
class Diff:
    files: list[FileDiff]

    @classmethod
    def read(cls, file: Path) -> "Diff":
        if file.stat().st_size > MAX_BYTES:
            raise UserError(f"{file}: larger than the limit of {MAX_BYTES:,} bytes")
        text = Text.read(file, file.name).content.removeprefix("\ufeff")
        if "\0" in text:
            raise UserError(f"{file}: not UTF-8 text. PowerShell's > writes UTF-16: save as UTF-8.")
        if not (files := list(_parse(_split(text.removesuffix("\n") + "\n"), file))):
            raise UserError(f"{file}: not a unified diff: it has no '---', '+++' and '@@' lines")
        return cls(files)

    def content(self) -> object:
        return list(map(astuple, self.files))

    def apply(self, tree: Tree) -> None:
        for each in self.files:
            each.apply(tree)


@dataclass(frozen=True)
class Series:
    """A folder of diffs: numbered ones, or one for each file, as Paper's forks keep them."""

    diffs: dict[str, Diff]

    @classmethod
    def read(cls, folder: Path) -> "Series":
        return cls(
            {file.relative_to(folder).as_posix(): Diff.read(file) for file in diffs_in(folder)}
        )

    def content(self) -> object:
        return [diff.content() for diff in self.diffs.values()]

    def apply(self, tree: Tree) -> None:
        for name, diff in self.diffs.items():
            try:
                diff.apply(tree)
            except UserError as error:
                raise UserError(f"In {name}: {error}") from None


def diffs_in(folder: Path) -> list[Path]:
    """A folder's diffs by name, with 9 before 10. As in Paper's build, `features` come last."""

    def order(file: Path) -> tuple[bool, str]:
        name = file.relative_to(folder).as_posix().lower()
        return "features" in name.split("/"), re.sub(r"\d+", lambda n: n[0].zfill(20), name)

    files = (file for file in folder.rglob("[!.]*") if file.suffix.lower() in (".patch", ".diff"))
    return sorted(filter(Path.is_file, files), key=order)


def _parse(lines: list[str], file: Path) -> Iterator[FileDiff]:
    for number, line in enumerate(lines, 1):
        if line.startswith(_NOT_TEXT_EDITS):
            raise UserError(
                f"{file}:{number}: only edits to text can be applied, not '{line.strip():.60}'. "
                "For a moved file, use 'git diff --no-renames'."
            )
    # Paper leaves out the new line number, and diff translates its note of a missing line end.
    plain = (_NO_LINE_END if it[0] == "\\" else _PAPERS_HEADER.sub(r"\g<1>1", it) for it in lines)
    try:
        files = patch.PatchSet(plain)
    except (errors.UnidiffParseError, ValueError) as error:
        raise UserError(f"{file}: the diff is damaged: {str(error).strip():.100}") from None
    for each in files:
        old, new = _path_in(each.source_file), _path_in(each.target_file)
        if each and not old == new == _NO_FILE:
            yield FileDiff(old, new, [_hunk_of(hunk, lines, file) for hunk in each])
        elif each.target_mode is None and each.source_mode is None:
            raise UserError(f"{file}: expected a file's name, then a line of '@@'")


def _hunk_of(parsed: patch.Hunk, lines: list[str], file: Path) -> Hunk:
    hunk = Hunk(parsed.source_start - bool(parsed.source_length))
    for line in parsed:
        if line.line_type == "\\" and hunk.lines:
            sign, text = hunk.lines.pop()
            hunk.lines.append((sign, text.removesuffix("\n")))
        elif line.line_type in (" ", "+", "-"):
            hunk.lines.append((line.line_type, line.value))
    # unidiff would take surplus lines for a comment. Another file or a mail's signature may follow.
    last = max((line.diff_line_no or 0 for line in parsed), default=0)
    if not hunk.lines or re.match(r"(\\.*\n)?(?!--- |-- ?\n)[+-]", "".join(lines[last : last + 2])):
        raise UserError(f"{file}:{last + 1}: the hunk is longer than its '@@' line says")
    return hunk


def _path_in(header: str) -> str:
    path = header.strip()
    if path.startswith('"'):  # git's octal escapes
        escaped = path.strip('"').encode(errors="surrogateescape")
        return codecs.escape_decode(escaped, "replace")[0].decode(errors="replace")
    return path.replace("\\", "/")


def _split(text: str) -> list[str]:
    """Splits at line feeds only, as diff does, and unlike splitlines."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _bare(line: str) -> str:
    return line.rstrip().removeprefix("\ufeff")
