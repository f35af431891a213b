"""The `bisect` kind: which commit made it slower? Each trial is a `load` on one commit."""

from tickbench.kinds import load
from tickbench.kinds.bisect.commits import servers_between
from tickbench.kinds.bisect.section import BISECT_SHEET, bisect_section, replayed
from tickbench.kinds.kind import Kind
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.search import VariantSearch
from tickbench.servers.recipes import Revision


class BisectParams(LoadParams):
    """Finds the commit between two at which the metric changes. It takes the keys of `load`."""

    good: Revision
    """A commit, branch or tag from before the change."""
    bad: Revision
    """A commit, branch or tag from after the change."""


SEARCH = VariantSearch(
    params=BisectParams,
    variants=lambda params, server: servers_between(server, params.good, params.bad),
    minutes=30,
    next_trials=lambda study: replayed(study)[0].duels.trials,
)
KIND = Kind(load.MEASUREMENT, load.presented_by(bisect_section, BISECT_SHEET), SEARCH)
