"""The `addons` kind: what does each plugin or mod cost? Each trial is a `load` without some."""

from pydantic import Field

from tickbench.base.settings import Line
from tickbench.kinds import load
from tickbench.kinds.addons.inquiry import Inquiry, tick_time_of
from tickbench.kinds.addons.order import left_out_in_words, without_more_and_more
from tickbench.kinds.addons.section import ADDONS_SHEET, addons_section, just_settled
from tickbench.kinds.kind import Kind
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.search import VariantSearch


class AddonsParams(LoadParams):
    """Leaves mods or plugins out, to see what each costs. It takes the keys of `load`."""

    keep: list[Line] = Field(default_factory=list)
    """The mods or plugins that are never left out, with all that they need."""


SEARCH = VariantSearch(
    params=AddonsParams,
    variants=lambda params, server: without_more_and_more(server, params.keep),
    metric_of=tick_time_of,
    can_decide=lambda metric: metric.lower_is_better,
    auto_params=lambda defaults: {**defaults, "profile": True},
    minutes=30,
    variant_in_words=left_out_in_words,
    news=just_settled,
    next_trials=lambda study: Inquiry(study).duels.trials,
)
KIND = Kind(load.MEASUREMENT, load.presented_by(addons_section, ADDONS_SHEET), SEARCH)
