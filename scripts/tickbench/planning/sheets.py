"""The tables that a plan's kinds add."""

from tickbench.kinds.kind import Sheet
from tickbench.kinds.registry import KINDS, kind_of
from tickbench.planning.plan import Plan


def sheets_of(plan: Plan) -> dict[str, Sheet]:
    always = (sheet for kind in KINDS.values() for sheet in kind.sheets if sheet.is_always_written)
    own = (sheet for experiment in plan.experiments for sheet in kind_of(experiment).sheets)
    return {sheet.name: sheet for sheet in (*always, *own)}
