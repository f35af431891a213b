"""The commands of a Windows script. A variable that is set under a condition is not known."""

import contextlib
import re

from tickbench.servers.jvm_flags import joined_lines, words_in
from tickbench.servers.starts.words import LARGEST_BYTES, unknown

_ASSIGNMENT = re.compile(r'(?:\bset (/[ap] )?"?|^\s*\$)(\w+) ?(\+?)= ?(.*?)\s*$', re.IGNORECASE)
_VARIABLE = re.compile(r"\$\{?(\w+)\}?|%(\w+)%|!(\w+)!")
_JUMPS = re.compile(r"^\s*(if\b.*\bgoto|choice)\b", re.IGNORECASE)


def commands_in(script: str) -> list[list[str]]:
    values: dict[str, str] = {}
    commands, depth, has_jumped = [], 0, False

    def value_of(found: re.Match[str]) -> str:
        name = found[found.lastindex or 0]
        return values.get(name.upper(), unknown(name))

    def expanded(text: str) -> str:
        return _VARIABLE.sub(value_of, text.replace("%~dp0", ""))[:LARGEST_BYTES]

    for raw in joined_lines(script).splitlines():
        if assigned := _ASSIGNMENT.search(raw):
            name, value = assigned[2].upper(), expanded(assigned[4]).strip("\"'")
            is_computed = assigned[1] or assigned[3] or value.startswith(("(", "@(", "&"))
            is_conditional = depth or raw[: assigned.start()].strip("@ \t")
            is_unsure = is_computed or is_conditional or (has_jumped and name in values)
            values[name] = unknown(name) if is_unsure else value
        elif not re.match(r"\s*@?(echo|title|write-host)\b", raw, re.IGNORECASE):
            with contextlib.suppress(ValueError):
                # A quoted string of flags is several words.
                spread = (
                    w if re.search(r"(^|\s)-\w", w) else f'"{w}"' for w in words_in(expanded(raw))
                )
                commands.append(words_in(" ".join(spread)))
        depth = max(
            0, depth + raw.rstrip().endswith(("(", "{")) - raw.lstrip().startswith((")", "}"))
        )
        has_jumped = has_jumped or bool(_JUMPS.match(raw))
    return commands
