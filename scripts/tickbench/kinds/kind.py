"""A kind is one combination of a measurement, a search and a presentation."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from tickbench.base.settings import Settings
from tickbench.kinds.measurement import Measurement
from tickbench.kinds.presentation import Presentation
from tickbench.kinds.search import Search, SizeSearch, VariantSearch
from tickbench.servers.server import Server
from tickbench.trials.assessment import Assessment, Metric
from tickbench.trials.evidence import Evidence
from tickbench.trials.settings import Checks


@dataclasses.dataclass(frozen=True, init=False)
class Kind:
    measurement: Measurement[Any]
    presentation: Presentation
    search: Search

    def __init__(
        self,
        measurement: Measurement[Any] | None = None,
        presentation: Presentation | None = None,
        search: Search | None = None,
        **fields: Any,
    ) -> None:
        """Takes the three parts, or their fields as keywords, which is shorter for a small kind."""
        for name, part, model in (
            ("measurement", measurement, Measurement),
            ("presentation", presentation, Presentation),
            ("search", search, _search_with(fields) or type(search or Search())),
        ):
            keys = (field.name for field in dataclasses.fields(model))
            given = {key: fields.pop(key) for key in keys if key in fields}
            object.__setattr__(self, name, model(**(vars(part) if part else {}) | given))
        for key in fields:
            raise TypeError(f"A Kind has no field '{key}'")

    @property
    def params(self) -> type[Settings]:
        return self.search.params or self.measurement.params

    @property
    def judged_params(self) -> set[str]:
        """The parameters that are no part of a trial's identity."""
        own = {*self.params.model_fields} - {*self.measurement.params.model_fields}
        return (own - self.search.measured_params) | self.measurement.judged_params

    @property
    def figures(self) -> tuple[str, ...]:
        return self.search.figures + self.measurement.figures

    @property
    def metrics(self) -> dict[str, Metric]:
        """The metrics that the config may choose, by column."""
        return self.search.metrics(self.measurement)

    @property
    def gives_ratios(self) -> bool:
        return self.search.has_metric and not self.measurement.is_check

    def primary_for(self, servers: Sequence[Server]) -> Metric:
        return self.search.primary_for(self.measurement, servers)

    def auto_params(self, metric: Metric, servers: Sequence[Server]) -> Mapping[str, object]:
        return self.search.auto_params(self.measurement.auto_params(metric, servers))

    def long_run_params(self, params: Settings, seconds: float) -> dict[str, float]:
        long_run = self.measurement.long_run
        return {**long_run(params, seconds), **self.search.long_run_params} if long_run else {}

    def assess(self, params: Settings, evidence: Evidence, checks: Checks) -> Assessment:
        assessment = self.measurement.assess(params, evidence, checks)
        self.search.judge(params, evidence, checks, assessment)
        return assessment


def _search_with(fields: Mapping[str, object]) -> type[Search] | None:
    return VariantSearch if fields.get("variants") else SizeSearch if fields.get("ladder") else None
