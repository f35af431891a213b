"""The `tune` kind: which of these settings are best? Each trial is a `load` with some of them."""

from tickbench.kinds import load
from tickbench.kinds.kind import Kind
from tickbench.kinds.search import VariantSearch
from tickbench.kinds.tune.choices import TuneParams, combinations
from tickbench.kinds.tune.section import TUNE_SHEET, tune_section
from tickbench.kinds.tune.tuning import Tuning

SEARCH = VariantSearch(
    params=TuneParams,
    variants=combinations,
    minutes=45,
    next_trials=lambda study: Tuning(study).duels.trials,
)
KIND = Kind(load.MEASUREMENT, load.presented_by(tune_section, TUNE_SHEET), SEARCH)
