"""What stays of a line of text: only the words of the patterns that recognise it, and known names.

A pattern's wildcard could match anything, so a line that imitates the game's brings nothing of its
own along. A line still matches its patterns afterwards, so the proofs read it as before.
"""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tickbench.base.words import plural
from tickbench.report.sharing.harmless import harmless
from tickbench.servers.dialect import Dialect
from tickbench.servers.sandbox import REMEDY, SHUT_OUT

GAP = "…"
HIDDEN = "hidden"
_LONGEST_LINE = 1000
_MOST_DIGITS = 15
_NOT_ABOUT_MESSAGES = {"prefix", "acknowledged_commands"}
_SYNTAX = re.compile(r"\\.|\(\?P<\w+>|\[(?:\\.|[^\]])*\]")
_PIECE = r"\d+(?:[.,]\d+)*|[^\s\d!-/:-@\[-`{-~]+|."
_GAPS = re.compile(rf"{GAP}(?:\W*{GAP})+")
_REMEDY = re.compile(re.escape(REMEDY))
_TIME_AND_LEVEL = re.compile(r"(\d\d:\d\d:\d\d).*?\b(INFO|WARN|ERROR|FATAL)\b")

Patterns = Sequence[re.Pattern[str]]


class Lines:
    def __init__(self, dialect: Dialect, more: Patterns, names: Mapping[str, str]) -> None:
        """`names` has what stands for each name that may be shown, which is usually that name.

        One that gets another is known only in quotes or brackets, since a world may be called Test.
        """
        self._dialect = dialect
        own = (value for key, value in dialect if key not in _NOT_ABOUT_MESSAGES)
        self._patterns = [*_patterns_in(own), *more, *harmless().lines, harmless().exception]
        self._patterns += SHUT_OUT.values()
        self._names = {name: shown for name, shown in names.items() if shown != name}
        shown = _any_of(name for name in names if names[name] == name)
        self._patterns.append(re.compile(rf"^\[{shown}\]"))  # which plugin logged it
        self._jar = re.compile(rf" ~?\[{shown}(?=[:\]])")
        known = [f"(?i:{shown})", rf"{HIDDEN}-\d+", *harmless().names]
        self._piece = re.compile(
            rf"((?<=[\"'\[]){_any_of(self._names)}(?=[\"'\]])|{harmless().exception.pattern}"
            rf"|(?:(?<![^\W_])|(?<=\bv))(?:{'|'.join(known)})(?!\w|\.\d))|{_PIECE}"
        )
        self._bare = {_bare(name) for name in names if names[name] == name} - {""}
        self.line = functools.lru_cache(10_000)(self._line)

    def _line(self, message: str) -> str:
        """A message of the server's, without its prefix. It may end as no more than a gap."""
        for pattern in harmless().whole:
            if found := pattern.match(message):
                jar = self._jar.match(message, found.end())
                return found[0] + (f"{jar[0]}]" if jar and jar[0].endswith(".jar") else "")
        return self._chosen(message, self._patterns)

    def message(self, text: str) -> str:
        """The harmless part of a stored message of ours, which may quote anything."""
        cut = re.sub(harmless().before_quotations, "\\g<0>\n", text).split("\n")
        patterns = [*harmless().messages, _REMEDY, *self._patterns]
        return _GAPS.sub(
            GAP, " ".join(self._chosen(part.strip(), patterns) for part in cut)
        ).strip()

    def by_pattern(self, text: str, pattern: re.Pattern[str]) -> str:
        return self._chosen(text, [pattern])

    def log(self, lines: Iterable[str]) -> Iterator[str]:
        """The harmless lines of a log. A run of hidden lines becomes one that counts them."""
        messages = ((line, self._dialect.message(line)) for line in lines)
        chosen = ((line, message, self.line(message)) for line, message in messages if message)
        for is_gap, run in itertools.groupby(chosen, lambda each: each[2] == GAP):
            kept = list(run)
            if is_gap:
                line, message, _ = kept[-1]
                kept = [(line, message, f"[{plural(len(kept), 'line')} not shown]")]
            yield from itertools.starmap(self._with_prefix, kept)

    def _with_prefix(self, line: str, message: str, chosen: str) -> str:
        """A line with its prefix made anew, since that may name a thread or a logger."""
        if not (found := _TIME_AND_LEVEL.search(line, 0, max(line.rfind(message[:10]), 0))):
            return chosen
        whole = f"[{found[1]} {found[2]}]: {chosen}"
        return whole if self._dialect.message(whole) == chosen else chosen

    def _respelt(self, hits: Patterns, text: str) -> Iterator[int]:
        """The places of a known name or version that a loader spells its own way: 24.03 as 24.3."""
        for found in filter(None, (_search(pattern, text) for pattern in hits)):
            for group, words in found.groupdict().items():
                if words and _bare(words) in self._bare:
                    yield from range(*found.span(group))

    def _chosen(self, text: str, patterns: Patterns) -> str:
        text = text[:_LONGEST_LINE]
        if not (hits := [pattern for pattern in patterns if _search(pattern, text)]):
            return text and GAP
        words, reading = frozenset().union(*map(_words_of, hits)), _reading(hits, text)
        found = list(self._piece.finditer(text))
        pieces = [self._names.get(it[0], it[0]) if it[1] else it[0] for it in found]
        respelt = set(self._respelt(hits, text))
        is_known = [
            bool(it[1])
            or it[0] in words
            or _is_a_mark(it[0])
            or (it.end() - 1 in respelt and it[0].isascii())
            for it in found
        ]

        def hide(start: int, end: int, mask: str) -> bool:
            tried = [*pieces[:start], mask, *[""] * (end - start - 1), *pieces[end:]]
            if reads_alike := _reading(hits, "".join(tried)) == reading:
                pieces[:] = tried
            return reads_alike

        for _, group in itertools.groupby(range(len(found)), lambda at: found[at][0].isspace()):
            places = list(group)
            unknown = [at for at in places if not is_known[at]]
            # Hiding a whole word leaves none of its punctuation.
            has_name = any(found[at][1] or found[at].start() in respelt for at in places)
            is_all_marks = len("".join(pieces[at] for at in places).strip()) > 2 and all(
                _is_a_mark(pieces[at]) for at in places
            )
            if (unknown or is_all_marks) and not has_name and hide(places[0], places[-1] + 1, GAP):
                continue
            for at in unknown:
                masks = [GAP, HIDDEN, *[pieces[at][0] + GAP] * (pieces[at][0] in words)]
                is_hidden = any(hide(at, at + 1, mask) for mask in masks)
                if not (is_hidden or _may_stay(pieces[at], hits) or hide(at, at + 1, "0")):
                    return GAP
        chosen = "".join(pieces)
        shorter = _GAPS.sub(GAP, chosen)
        chosen = shorter if _reading(hits, shorter) == reading else chosen
        return chosen if re.search(r"[^\W_]", chosen.replace(HIDDEN, "")) else GAP


def _bare(name: str) -> str:
    return re.sub("[^a-z1-9]", "", name.lower().removesuffix("_nojpms"))


def _any_of(names: Iterable[str]) -> str:
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"


def _patterns_in(values: Iterable[object]) -> Iterator[re.Pattern[str]]:
    for value in values:
        if isinstance(value, re.Pattern):
            yield value
        elif isinstance(value, list | dict):
            yield from _patterns_in(value)


def _search(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """Searches without a leading wildcard, which would be tried again from every character."""
    return pattern.match(text) if pattern.pattern[:2] in (".*", ".+") else pattern.search(text)


def _reading(patterns: Patterns, text: str) -> list[object]:
    """Whether each pattern matches, whether at the start, and with which of its groups."""
    return [
        found and (not found.start(), [each is None for each in found.groups()])
        for found in (_search(pattern, text) for pattern in patterns)
    ]


@functools.cache
def _words_of(pattern: re.Pattern[str]) -> frozenset[str]:
    return frozenset(re.findall("[A-Za-z]+", _SYNTAX.sub(" ", pattern.pattern)))


def _is_a_mark(piece: str) -> bool:
    return len(piece) == 1 and piece.isascii() and piece.isprintable() and not piece.isalnum()


def _may_stay(piece: str, patterns: Patterns) -> bool:
    """Whether a piece of a line may be shown: a short number, or a word that a pattern has."""
    if piece[0].isdecimal():
        return len(piece) <= _MOST_DIGITS and piece.count(".") < 3
    return any(piece[1:] in each.pattern for each in patterns)
