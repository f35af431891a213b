"""The `history` kind: how has its speed moved over commits? Each trial is a `load` on one."""

from tickbench.kinds import load
from tickbench.kinds.bisect.commits import servers_between
from tickbench.kinds.history.params import HistoryParams
from tickbench.kinds.history.section import HISTORY_SHEET, history_section, replayed
from tickbench.kinds.kind import Kind
from tickbench.kinds.search import VariantSearch

SEARCH = VariantSearch(
    params=HistoryParams,
    variants=lambda params, server: servers_between(server, params.first, params.last),
    minutes=60,
    next_trials=lambda study: replayed(study)[0].duels.trials,
)
KIND = Kind(load.MEASUREMENT, load.presented_by(history_section, HISTORY_SHEET), SEARCH)
