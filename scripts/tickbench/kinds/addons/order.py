"""The order in which a server's addons can be left out, so that none lacks what it needs."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tickbench.base.errors import UserError, suggest
from tickbench.kinds.study import Study
from tickbench.servers.addons import Addon, addons_in, is_bundled, need_key, read_addon, with_nested
from tickbench.servers.server import Server, Variant
from tickbench.servers.type_settings import Addons

LEFT_OUT = "lastly without"
_BETWEEN = " + "


def without_more_and_more(
    server: Server, keep: list[str]
) -> Iterator[tuple[Variant, dict[str, Any]]]:
    """Servers that lack ever more addons. Any stretch's cost is the difference between two."""
    if not (kind := server.type.addons):
        raise UserError(f"type {server.settings.type} has no mods or plugins")
    addons, gone = _own_addons(server, kind), [*server.settings.without]
    for name in (name for name in keep if not any(each.is_called(name) for each in addons)):
        raise UserError(
            f"'keep' names '{name}', which it lacks. {suggest(name, map(title, addons))}"
        )
    # Leaving out a jar that the server skips would compare the server with itself.
    addons = [
        each
        for each in addons
        if not is_bundled(each, kind.loader, server.minecraft, server.jvm_flags)
    ]
    if not (units := in_order(addons, keep)):
        raise UserError(
            f"{server.name} has no mods or plugins to leave out. They must be jars on this "
            "machine: in the folder that 'from' names, or listed by their paths"
        )
    for unit in units:
        gone = gone + [each.file for each in unit]
        changes = {LEFT_OUT: _BETWEEN.join(map(title, unit))}
        yield Variant(of=server.name, changes=changes), {"without": gone}


def names_left_out(server: Server) -> list[str]:
    return server.variant.changes[LEFT_OUT].split(_BETWEEN) if server.variant else []


def left_out_in_words(study: Study, server: Server) -> str:
    earlier = study.experiment.servers[1 : study.experiment.servers.index(server.name)]
    more = sum(len(names_left_out(study.servers[name])) for name in earlier)
    return f"without {', '.join(names_left_out(server))}" + f" and {more} more" * bool(more)


def title(addon: Addon) -> str:
    return addon.name or addon.file


def in_order(addons: list[Addon], keep: list[str]) -> list[list[Addon]]:
    """Orders addons so that each comes before what it needs. Those in a cycle go together."""
    needs = _needs(addons)
    reach = [_reachable(at, needs) for at in range(len(addons))]
    kept = {
        n for at, each in enumerate(addons) if any(map(each.is_called, keep)) for n in reach[at]
    }
    units: dict[frozenset[int], list[Addon]] = {}
    for at in (at for at in range(len(addons)) if at not in kept):
        units.setdefault(reach[at], []).append(addons[at])
    # An addon reaches more than one that it needs, unless that needs it too.
    # A library goes last, since others may need it without having a name for it.
    order = sorted(units, key=lambda each: (-len(each), all(map(_is_library, units[each]))))
    return [units[each] for each in order]


def _is_library(addon: Addon) -> bool:
    return addon.is_library or not addon.name


def _needs(addons: list[Addon]) -> list[set[int]]:
    """For each addon, the places of those that must stay for as long as it does."""
    named: dict[str, set[int]] = defaultdict(set)
    providing: dict[str, set[int]] = defaultdict(set)
    for at, addon in enumerate(addons):
        named[need_key(title(addon))].add(at)
        for name in addon.provides:
            providing[need_key(name)].add(at)
    # A jar that holds a copy of another goes first, or the copy would run in that one's place.
    needs = [
        {at for name in (*each.needs, *each.provides) for at in named[need_key(name)]}
        for each in addons
    ]
    choices = [
        (at, providing[key])
        for at, addon in enumerate(addons)
        for key in dict.fromkeys(map(need_key, addon.needs))
        if not named[key] and at not in providing[key]
    ]
    # Any of several providers may be the only one at a fitting version, so all stay. One that
    # itself needs this addon is spared if there is another, or the two could not be told apart.
    for at, providers in sorted(choices, key=lambda choice: len(choice[1])):
        if new := providers - needs[at]:
            free = {each for each in new if at not in _reachable(each, needs)}
            needs[at] |= free if free or new != providers else new
    return needs


def _reachable(start: int, needs: list[set[int]]) -> frozenset[int]:
    found, waiting = {start}, [start]
    while waiting:
        waiting += (new := needs[waiting.pop()] - found)
        found |= new
    return frozenset(found)


def _own_addons(server: Server, kind: Addons) -> list[Addon]:
    settings = server.settings
    jars = addons_in(kind, settings.folder) if settings.folder else {}
    jars |= {jar: read_addon(jar, kind.loader) for jar in server.addons if isinstance(jar, Path)}
    found = [with_nested(addon, jar, kind.loader) for jar, addon in jars.items()]
    by_name = {each.key: each for each in found if not each.is_for_clients}
    return [
        each
        for _, each in sorted(by_name.items())
        if not any(map(each.is_called, settings.without))
    ]
