"""Choosing among the versions that exist, and listing them when the wanted one does not."""

import re
from collections.abc import Callable, Collection, Iterable

from tickbench.base.errors import UserError
from tickbench.servers.downloads.requests import LATEST

_MOST_LISTED = 40
# 21.1.77 is for 1.21.1, and 21.0.1-beta for 1.21.
_NEOFORGE = re.compile(r"(?P<game>2[01]\.\d+)\.\d+(-.+)?")
# 26.1.2.7 is for 26.1.2, and 26.1.0.0-alpha.3+snapshot-2 for 26.1-snapshot-2.
_NEOFORGE_BY_YEAR = re.compile(r"(?P<game>\d+\.\d+\.\d+)\.\d+(-[^+]+)?(\+(?P<preview>.+))?")


def choose_minecraft(
    project: str,
    wanted: str,
    versions: Collection[str],
    has_stable_build: Callable[[str], object] = bool,
) -> str:
    """The game version to use. `latest` is the highest release with a stable build, if any has."""
    ordered = releases_first(versions)  # no API promises an order
    if wanted == LATEST:
        wanted = next(filter(has_stable_build, filter(is_release, ordered)), LATEST)
    return choose(project, "Minecraft version", wanted, ordered)


def choose_build(
    owner: str, wanted: str, builds: Iterable[int], stable: Collection[int] = ()
) -> int:
    ordered = [str(build) for build in sorted(builds, reverse=True)]
    return int(choose(owner, "build", wanted, ordered, [str(build) for build in stable]))


def choose(
    owner: str, what: str, wanted: str, newest_first: list[str], stable: Collection[str] = ()
) -> str:
    """The version to use. `latest` is the newest stable one, or the newest where none is stable."""
    if wanted == LATEST and newest_first:
        return next((choice for choice in newest_first if choice in stable), newest_first[0])
    if wanted not in newest_first:
        raise no_such(owner, what, wanted, newest_first)
    return wanted


def no_such(owner: str, what: str, wanted: str, existing: Iterable[str]) -> UserError:
    return UserError(f"{owner} has no {what} '{wanted}'. It has: {listing(existing)}.")


def listing(choices: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(choices))
    text = ", ".join(distinct[:_MOST_LISTED]) or "none"
    rest = len(distinct) - _MOST_LISTED
    return f"{text} and {rest} more" if rest > 0 else text


def releases_first(versions: Iterable[str]) -> list[str]:
    """Releases from the highest down, and then snapshots and pre-releases."""

    def rank(version: str) -> tuple[bool, list[int]]:
        return is_release(version), _numbers(version)

    return sorted(dict.fromkeys(versions), key=rank, reverse=True)


def highest_first(versions: Iterable[str]) -> list[str]:
    """Sorts as semantic versions go: 2.0-beta.10 lies between 2.0-beta.9 and 2.0."""

    def rank(version: str) -> tuple[list[int], bool, str, list[int]]:
        core, _, suffix = version.partition("-")
        return _numbers(core), not suffix, re.split(r"[^a-z]", suffix)[0], _numbers(suffix)

    return sorted(dict.fromkeys(versions), key=rank, reverse=True)


def is_release(version: str) -> bool:
    return bool(re.fullmatch(r"\d+(\.\d+)+", version))


def game_of_neoforge(version: str) -> str | None:
    if found := _NEOFORGE.fullmatch(version):
        return f"1.{found['game'].removesuffix('.0')}"
    if found := _NEOFORGE_BY_YEAR.fullmatch(version):
        return "-".join(filter(None, [found["game"].removesuffix(".0"), found["preview"]]))
    return None  # such as those for April Fools' versions, which start with 0


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
