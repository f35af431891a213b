"""Whether a load with no bots was kept going."""

from tickbench.kinds.load.params import LoadParams
from tickbench.servers.contents import SPIGOT
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import FORCE_LOAD, Evidence

_RANGES = "entity-activation-range"
_SORTS = ("animals", "monsters", "villagers", "raiders", "water", "flying-monsters", "misc")


def check_kept_loaded(params: LoadParams, evidence: Evidence, result: Assessment) -> None:
    answers = sum(bool(evidence.dialect.forced.match(it)) for it in evidence.replies(FORCE_LOAD))
    if answers < params.groups:
        result.problems.append(f"forceload was confirmed for {answers} of {params.groups} places")
    # Spigot's ActivationRange spares a sort of entity only if its range is 0.
    spigot = evidence.contents.settings.get(SPIGOT, {}) if evidence.contents else {}
    ranges = (spigot.get(f"world-settings.default.{_RANGES}.{sort}", "0") for sort in _SORTS)
    if not any(each.isdecimal() and int(each) for each in ranges):
        return
    idling = (
        "this server idles the entities that no player is near, so with 'client: none' they cost "
        f"far less. Use bots, or set each {_RANGES} of spigot.yml to 0"
    )
    is_of_entities = any(params.recipes[name].activation_range for name in params.load_counts)
    if params.mobs or is_of_entities:
        result.problems.append(idling)
    elif params.positions:
        result.warnings.append(idling)
