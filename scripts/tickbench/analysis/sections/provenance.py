"""The summary's last section: what the trials ran on, and with."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import chain, count, product
from string import ascii_uppercase

from tickbench.base.words import timestamp
from tickbench.kinds.section import Section, Table
from tickbench.planning.plan import Plan
from tickbench.system.host import Host
from tickbench.trials.outcome import Outcome

_ABOUT_HIDDEN = (
    "A value that is not known to be harmless is hidden, and equal values have the same number. "
    "results/run.json has them all."
)


def _letters(counted: list[Outcome]) -> dict[str, str]:
    """A letter for each host, and then each cluster, by its id."""
    places = [*(each.host for each in counted), *(each.attempt.site for each in counted)]
    spelt = (product(ascii_uppercase, repeat=length) for length in count(1))
    letters = map("".join, chain.from_iterable(spelt))
    return dict(zip(dict.fromkeys(filter(None, places)), letters, strict=False))


def with_hosts_in_letters(counted: list[Outcome]) -> Callable[[str], str]:
    """Returns a function that turns hosts' ids into letters, as in "host A"."""
    letters = _letters(counted)
    return partial(re.compile(r"\b[0-9a-f]{6,8}\b").sub, lambda it: letters.get(it[0], it[0]))


def _host_row(alike: list[Host], letters: dict[str, str]) -> list[object]:
    """The table's row for one kind of hardware, from the host of each trial on it."""
    described = "; ".join(dict.fromkeys(map(str, alike)))
    name = f"{letters[alike[0].id]}: " * (len(letters) > 1) + alike[0].id
    return [name, described, len({host.machine for host in alike}), len(alike)]


def provenance_section(plan: Plan, counted: list[Outcome]) -> Section:
    records = [outcome.attempt.record for outcome in counted if outcome.attempt.record]
    if not records:
        return Section("")
    versions: dict[str, set[str]] = defaultdict(set)
    for record in records:
        for name, version in record.versions.items():
            versions[name].add(version)
    starts = [record.started for record in records]
    hosts: dict[str, list[Host]] = defaultdict(list)
    for record in records:
        hosts[record.host.id].append(record.host)
    letters = _letters(counted)
    rows = [_host_row(alike, letters) for alike in hosts.values()]
    measured = {outcome.trial.server.name for outcome in counted}
    servers = [
        [
            name,
            server.settings.type,
            server.minecraft,
            server.describe_settings(),
            server.describe_files(),
        ]
        for name, server in plan.servers.items()
        if not server.variant or name in measured
    ]
    return Section(
        "Host, versions and hashes",
        blocks=[
            f"Trials started from {timestamp(min(starts))} to {timestamp(max(starts))}.",
            Table(["host", "hardware", "machines", "trials"], rows),
            Table(["server", "type", "Minecraft", "settings", "files"], servers),
            _ABOUT_HIDDEN * any("hidden" in str(row[3:]) for row in servers),
            Table(
                ["part", "version or hash"],
                [[name, ", ".join(sorted(found))] for name, found in sorted(versions.items())],
            ),
        ],
    )
