"""For commands that make an experiment of their own, under a load from the user's config."""

from tickbench.base.document import Document
from tickbench.planning.amendments import amended_experiments
from tickbench.trials.trial import Experiment

LOAD = "load"


def load_for(server: str, experiments: list[Experiment], document: Document) -> dict[str, object]:
    """The keys of the first load that this server is under, or else of the first of all."""
    loads = [each for each in experiments if each.kind == LOAD]
    if not (
        own := next((each for each in loads if server in each.servers), next(iter(loads), None))
    ):
        return {}
    entries = amended_experiments(
        document, document.data["experiments"], document.data.get("amend", {})
    )
    typed = next(each for each in entries if each["name"] == own.name)
    first = next(iter(own.configs.values()))
    params = (typed.get("params") or {}) | {key: first[key] for key in own.axes if key in first}
    kept: dict[str, object] = {
        key: typed[key] for key in ("metric", "long_run_seconds") if key in typed
    }
    return {"params": params, **kept}
