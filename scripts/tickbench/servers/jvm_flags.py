"""JVM flags as people paste them, and what they say of the heap and the collector."""

import itertools
import re
import shlex
from collections.abc import Iterable

# On a small machine the JVM would silently choose the serial collector.
DEFAULT_COLLECTOR = "-XX:+UseG1GC"
TO_FILL_IN = "FILL IN"
_COLLECTOR = re.compile(
    r"-XX:([+-])(?:Use(G1|Parallel|Serial|Z|Shenandoah|Epsilon)GC|AggressiveHeap)"
)
_SIZE = r"(\d{1,15})([kKmMgGtT]?)"
_LARGEST, _FIRST = "-Xmx|-XX:MaxHeapSize=", "-Xms|-XX:(?:Initial|Min)HeapSize="
_BY_SHARE = re.compile(r"-XX:(Max|Min|Initial)RAM(Percentage|Fraction)=.*|-XX:MaxRAM=.*")

_SEVERAL = re.compile(r"^(?!-)|\n|\s(-[XD-]|-jar|-javaagent|-agent|-server|@)")
_JAVA = re.compile(r"(.*[\\/])?javaw?(\.exe)?|[$%]\{?\w*java\w*[}%]?", re.IGNORECASE)
_COMMENT = re.compile(r"^\s*(#|@?rem\b|::|@echo\b|pause\b|cd\b).*", re.IGNORECASE | re.MULTILINE)
_VARIABLE = re.compile(r"\$[\w{(]|%\w\w+%|\{\{")
_WITH_A_VALUE = re.compile(r"--(add-(modules|opens|exports|reads)|enable-native-access)")
_HARMLESS_ARGUMENT = re.compile(r"-{0,2}(nogui|nojline)|\$[@*]|%\*")


def pasted_flags(value: object) -> object:
    """Splits a list, a string or a start script's `java` line into single flags."""
    if isinstance(value, str):
        return _flags_in(value)
    if not isinstance(value, list):
        return value
    return [
        flag
        for item in value
        for flag in (_flags_in(item) if isinstance(item, str) and _SEVERAL.search(item) else [item])
    ]


def words_in(text: str) -> list[str]:
    lexer = shlex.shlex(joined_lines(text), posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        raise ValueError("has a quotation mark that is never closed") from None


def place_of_java(words: list[str]) -> int:
    """Where a command names the program, or -1."""
    return next((at for at, w in enumerate(words) if w[:1] != "-" and _JAVA.fullmatch(w)), -1)


def with_jar_last(words: list[str]) -> list[str]:
    """Moves `-jar` to just before the jar: Java also takes flags between the two."""
    if "-jar" not in words:
        return words
    at = words.index("-jar")
    flags = [*itertools.takewhile(lambda word: word.startswith(("-", "@")), words[at + 1 :])]
    return [*words[:at], *flags, "-jar", *words[at + 1 + len(flags) :]]


def joined_lines(script: str) -> str:
    """A script without comments, and with each command on one line."""
    return re.sub(r"[\\^`]\s*\n|\s[\\^]\s", " ", _COMMENT.sub("", script))


def _flags_in(text: str) -> list[str]:
    if text.startswith(TO_FILL_IN):
        raise ValueError(
            "is still to be filled in. Put there the java line that starts your server, with "
            "the value of each variable, or run 'tickbench init' again with --java-line"
        )
    words = words_in(text)
    rest, flags = iter(with_jar_last(words[place_of_java(words) + 1 :])), []
    for word in rest:
        if word == "-jar" or re.fullmatch(r"@.*(unix|win)_args\.txt", word):
            _refuse_arguments(list(rest)[word == "-jar" :])
        elif word.startswith("@"):
            raise ValueError(f"cannot read {word}: paste the flags that the file holds")
        elif _VARIABLE.search(word):
            raise ValueError(f"has a variable in {word!r:.60}: write its value")
        else:
            flags.append(f"{word}={next(rest, '')}" if _WITH_A_VALUE.fullmatch(word) else word)
    return flags


def _refuse_arguments(arguments: list[str]) -> None:
    if others := [word for word in arguments if not _HARMLESS_ARGUMENT.fullmatch(word)]:
        raise ValueError(
            f"has {' '.join(others)!r:.80} after the jar. tickbench chooses the server's own "
            "arguments, so that it keeps to its copy of the world: leave that out"
        )


def collector_of(flags: Iterable[str]) -> list[str]:
    """The garbage collectors that the flags leave switched on. The JVM takes one."""
    switches = {
        found[2] or "Parallel": found[1] == "+"
        for found in map(_COLLECTOR.fullmatch, flags)
        if found
    }
    return [name for name, is_on in switches.items() if is_on]


def needs_our_collector(flags: list[str]) -> bool:
    return not collector_of(flags) and "-XX:-UseG1GC" not in flags


def largest_heap(flags: Iterable[object]) -> tuple[str, int] | None:
    """The flag that has the last word, and its MiB."""
    return _last_size(_LARGEST, flags)


def first_heap(flags: Iterable[object]) -> tuple[str, int] | None:
    return _last_size(_FIRST, flags)


def heap_shares(flags: Iterable[str]) -> list[str]:
    """The JVM ignores these once it is given a size."""
    return [flag for flag in flags if _BY_SHARE.fullmatch(flag)]


def mebibytes(size: str) -> int:
    return int(size[:-1]) * (1024 if size.endswith("G") else 1)


def size_of(mib: int) -> str:
    return f"{mib}M" if mib % 1024 else f"{mib // 1024}G"


def _last_size(names: str, flags: Iterable[object]) -> tuple[str, int] | None:
    found = [size for flag in flags if (size := re.fullmatch(f"(?:{names}){_SIZE}", str(flag)))]
    if not found:
        return None
    flag, number, unit = found[-1].group(0, 1, 2)
    return flag, int(number) << 10 * " kmgt".index(unit.lower() or " ") >> 20
