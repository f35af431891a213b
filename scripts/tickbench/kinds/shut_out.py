"""Names the plugins and mods that a trial's sandbox refused a connection or a file."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tickbench.servers.addons import Addon
from tickbench.servers.sandbox import REMEDY, SANDBOX_LOG, SHUT_OUT
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import CONSOLE_LOG, Evidence

# Bukkit logs each line of a printed stack trace as a message of its own.
_CONTINUES = re.compile(
    r"at |Caused by: |Suppressed: |\.\.\. \d|([\w$]+\.)+[\w$]*(Exception|Error)"
)
_MOST_NAMED = 5


def name_shut_out(evidence: Evidence, result: Assessment) -> None:
    """Reports the addons that the sandbox hindered, with no host or path:
    warnings are passed on."""
    if not (evidence.has(SANDBOX_LOG) and evidence.contents and evidence.contents.addons):
        return
    mentions = {each.name or each.file: _mention_of(each) for each in evidence.contents.addons}
    refused: dict[str, set[str]] = defaultdict(set)
    for entry in _log_entries(evidence):
        for what in (what for what, pattern in SHUT_OUT.items() if pattern.search(entry)):
            found = ((pattern.search(entry), name) for name, pattern in mentions.items())
            if named := [(mention.start(), name) for mention, name in found if mention]:
                refused[min(named)[1]].add(what)

    def sentence(names: list[str]) -> str:
        each = [f"{name} ({' and '.join(sorted(refused[name]))})" for name in names]
        more = f" and {len(each) - _MOST_NAMED:,} more" if len(each) > _MOST_NAMED else ""
        return f"the sandbox shut out {', '.join(each[:_MOST_NAMED])}{more}"

    failed = [name for name in refused if any(map(mentions[name].search, result.problems))]
    if failed:
        result.problems.append(f"{sentence(sorted(failed))}. {REMEDY}")
    if carried_on := sorted(refused.keys() - failed):
        result.warnings.append(
            f"{sentence(carried_on)}, which may cost more or less on your live server. {REMEDY}"
        )


def _mention_of(addon: Addon) -> re.Pattern[str]:
    """A pattern for an addon's name in a prefix, a sentence or a frame,
    but not a path or a host."""
    name, file = re.escape(addon.name or addon.file), re.escape(addon.file)
    return re.compile(rf"(?<![\w./\\-])({name}(?![\w-]|\.\w)|{file})|(?<=/){name}@")


def _log_entries(evidence: Evidence) -> Iterator[str]:
    """The console's messages, each with the stack trace that follows it."""
    entry: list[str] = []
    for line in evidence.text(CONSOLE_LOG).split("\n"):
        message = evidence.dialect.message(line)
        if message != line.strip() and not _CONTINUES.match(message):
            yield "\n".join(entry)
            entry = []
        entry.append(message)
    yield "\n".join(entry)
