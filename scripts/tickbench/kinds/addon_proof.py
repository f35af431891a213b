"""Whether a server loaded each of its mods and plugins, by what its console says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from tickbench.servers.addon_jars import FORGES
from tickbench.servers.addons import Addon, name_key, need_key
from tickbench.servers.contents import Contents
from tickbench.servers.server import Server
from tickbench.trials.assessment import Assessment

_IN_EVERY_LIST = ("minecraft", "fabricloader", "quilt_loader", "neoforge", "forge")
_MOST_NAMED = 5


class AddonProof:
    def __init__(self, server: Server, contents: Contents, messages: list[str]) -> None:
        kind, self._dialect = server.type.addons, server.dialect
        self._word = kind.folder.removesuffix("s") if kind else "mod"
        self._is_forge = bool(kind and kind.loader in FORGES)
        self._addons = [each for each in contents.addons if not each.is_for_clients]
        self._messages = messages
        self._is_plugin = self._word == "plugin"
        listing = [self._dialect.plugin_enabled] if self._is_plugin else self._dialect.mod_listed
        self._loaded: dict[str, list[str]] = defaultdict(list)
        for found in _matches(listing, [*messages, *contents.mods_logged]):
            self._loaded[name_key(found["name"])].append(found["version"])

    def run(self, result: Assessment) -> dict[str, str]:
        """Checks the mods and plugins, and returns the version of each that was in effect."""
        # A loader's list has the game in it. A loader with no list does not start without a mod.
        has_list = self._is_plugin or any(key in self._loaded for key in _IN_EVERY_LIST)
        in_effect, faults, unproven = {}, [], []
        for addon in self._addons:
            versions, title = self._versions(addon), f"the {self._word} {addon.name or addon.file}"
            if substitute := self._substitute(addon):
                result.warnings.append(f"it skipped {addon.file}, in favour of {substitute}")
            elif not versions:
                cause = self._why_not(addon)
                if cause or (has_list and addon.name and not addon.is_library):
                    faults.append(f"{title} did not load: {cause or 'the console never lists it'}")
                else:
                    unproven.append(addon.file)
            elif self._is_disabled(addon):
                cause = self._why_not(addon)
                faults.append(f"{title} was disabled again{f': {cause}' if cause else ''}")
            elif thrown := next((it for it in self._thrown if addon.is_called(it["name"])), None):
                faults.append(f"{title} threw as it started: {thrown[0]:.300}")
            elif not any(self._is_same_version(addon.version, each) for each in versions):
                faults.append(f"{title} is {addon.version}, but the server loaded {versions[0]}")
            else:
                in_effect[f"{self._word} {addon.name}"] = addon.version or versions[0]
        if faults:
            remedy = "Mend that, or leave it out with 'without'"
            result.problems.append(f"{_some(faults, '; ').rstrip('.!')}. {remedy}")
        if unproven:
            result.warnings.append(f"nothing shows that it loaded {_some(unproven, ', ')}")
        return in_effect

    def _versions(self, addon: Addon) -> list[str]:
        """The versions in which an addon was loaded,
        also under Sinytra Connector's names for it."""
        renamed = [need_key(addon.key), f"{addon.key}_nojpms"] if self._is_forge else []
        return next((self._loaded[key] for key in (addon.key, *renamed) if key in self._loaded), [])

    def _substitute(self, addon: Addon) -> str:
        """What the server runs in its place, by design."""
        if addon.key in self._bundled and not self._versions(addon):
            return f"its own {addon.name}"
        # Connector passes over a Fabric mod that is also there as a port, as Fabric API must be.
        if self._is_forge and (port := need_key(addon.key)) != addon.key and port in self._loaded:
            return next((each.file for each in self._addons if each.key == port), "")
        return ""

    def _is_same_version(self, stated: str, printed: str) -> bool:
        # Forge's versions start with a digit, so Connector gives any other mod a default one.
        if not stated or "${" in stated or (self._is_forge and not stated[0].isdecimal()):
            return True
        # Fabric prints the numbers before a hyphen or plus afresh: 24.03 becomes 24.3.
        afresh = re.sub(r"^[\d.]+(?=[-+]|$)", lambda core: _without_zeros(core[0]), stated)
        spellings = {stated, afresh}
        if self._is_plugin and re.fullmatch(r"\d+\.\d+", stated):
            spellings.add(str(float(stated)))  # older Bukkit reads 1.10 as a number
        if self._is_forge:
            spellings |= {afresh.replace("+", mark) for mark in ("", "_")}  # Connector's
            spellings |= {each.rpartition(" ")[2] for each in spellings}  # the rest is in the name
        return _printable(printed) in map(_printable, spellings)

    @cached_property
    def _bundled(self) -> set[str]:
        lines = _matches([self._dialect.plugin_bundled], self._messages)
        return {name_key(found["name"]) for found in lines}

    @cached_property
    def _thrown(self) -> list[re.Match[str]]:
        return list(_matches(self._dialect.plugin_threw, self._messages))

    def _is_disabled(self, addon: Addon) -> bool:
        """Whether the server disabled it. A plugin's own "Disabling Pets vanish" has no version."""
        for found in reversed(self._switches):
            name, version = found.group("name", "version")
            if name_key(name) == addon.key and self._is_same_version(addon.version, version):
                return found.re is self._dialect.plugin_disabled
        return False

    @cached_property
    def _switches(self) -> list[re.Match[str]]:
        patterns = [self._dialect.plugin_enabled, self._dialect.plugin_disabled]
        return list(_matches(patterns, self._messages)) if self._is_plugin else []

    def _why_not(self, addon: Addon) -> str:
        names = "|".join(re.escape(name) for name in (addon.name, addon.file) if name)
        mention = re.compile(rf"(?<![\w-])({names})(?![\w-])")
        # What is missing for another stands in brackets.
        own = (line for line in self._failures if mention.search(re.sub(r": \[.*?\]", "", line)))
        return next(own, "")[:300]

    @cached_property
    def _failures(self) -> list[str]:
        patterns = self._dialect.addon_failures
        return [line for pattern in patterns for line in filter(pattern.search, self._messages)]


def _matches(patterns: Iterable[re.Pattern[str]], lines: list[str]) -> Iterator[re.Match[str]]:
    return filter(None, (pattern.match(line) for line in lines for pattern in patterns))


def _without_zeros(numbers: str) -> str:
    return re.sub(r"\b0+(?=\d)", "", numbers)


def _printable(version: str) -> str:
    """A version as a console prints it: with no colours, and `?` for a letter that it lacks."""
    return re.sub(r"§.|[^!->@-~]", "", version)


def _some(items: list[str], between: str) -> str:
    more = f" (and {len(items) - _MOST_NAMED:,} more)" if len(items) > _MOST_NAMED else ""
    return between.join(items[:_MOST_NAMED]) + more
