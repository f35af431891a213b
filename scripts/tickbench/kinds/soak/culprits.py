"""What costs a soak's server its time: addons in every tick, and whatever freezes it."""

from functools import cached_property

from tickbench.base.words import number
from tickbench.kinds.section import Chart, Point, Text, strong
from tickbench.kinds.slow_ticks import SlowTicks
from tickbench.profiling.stalls import Stall, groups_of, sentences_on

_LEAST_MS, _LEAST_SHARE = 1, 0.1
_WORTH_ACTING_MS = 5  # a tenth of the time that a tick may take
_NAMED, _BARS = 4, 7
_SORTS = ("the game's work", "a plugin or mod", "freezes")


class Culprits:
    def __init__(self, soak: SlowTicks) -> None:
        figures = soak.outcome.assessment.figures
        self._tick_ms, self._ticks = figures["mspt_mean"], figures["ticks"]
        self._usual, self.groups = soak.causes.usual_costs(), groups_of(soak.stalls)
        self._caveat = soak.outcome.trial.server.type.caveat

    @cached_property
    def _steady(self) -> list[Stall]:
        least = max(_LEAST_MS, _LEAST_SHARE * self._tick_ms)
        return [each for each in self._usual if each.addon and each.ms >= least][:_NAMED]

    @property
    def _notable(self) -> list[tuple[str, float]]:
        return [(it.culprit, it.lost_ms / self._ticks) for it in self.groups if it.is_notable]

    def sentences(self) -> list[Text]:
        """The largest that is worth acting on comes first, in bold and with its next step."""
        costs = [
            f"{it.addon} costs {number(it.ms)} ms of a {number(self._tick_ms)} ms tick"
            f"{'' if it.cause == 'computing' else f', {it.doing}'}."
            for it in self._steady
        ]
        *freezes, step = sentences_on(self.groups) or [""]
        if costs and self._steady[0].ms > max([_WORTH_ACTING_MS, *(ms for _, ms in self._notable)]):
            return [strong(f"{costs[0]} Remove or update it."), *costs[1:], *freezes]
        return [strong(f"{freezes[0]} {step}"), *freezes[1:], *costs] if freezes else [*costs]

    def chart(self, name: str, where: str) -> Chart:
        bars = [
            Point("", _SORTS[bool(it.addon)], it.addon or it.work or "other work", it.ms)
            for it in self._usual
            if not it.addon or it in self._steady
        ]
        freezes = [Point("", _SORTS[2], f"{who}: freezes", ms) for who, ms in self._notable]
        # The worst freeze always has a bar, as players feel it however small its mean.
        largest = sorted(bars + freezes[1:], key=lambda point: -point.y)
        shown = sorted((freezes[:1] + largest)[:_BARS], key=lambda point: -point.y)
        title = f"{where}: where the time goes"
        return Chart(name, title, "", "ms per tick", bars=shown, series=_SORTS, caveat=self._caveat)
