"""The figures of a `load` trial, and whether its evidence proves the load."""

import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from tickbench.base.words import number
from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.kinds import checks as common
from tickbench.kinds.load import latency
from tickbench.kinds.load.client_rate import FULL_TPS, check_backlog, time_at_clients
from tickbench.kinds.load.groups import lay_out, plots_over, rejoiners_of
from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.load.procedure import COUNT_AFTER, COUNT_BEFORE, WARM_UP, WARM_UP_COSTS
from tickbench.kinds.load.recipes.proofs import check_loads
from tickbench.kinds.load.ticks import WORST_GROUP_MSPT, finish_tick_figures
from tickbench.kinds.load.without_bots import check_kept_loaded
from tickbench.kinds.mobs import CHASERS, HOSTILE
from tickbench.kinds.terrain import check_terrain
from tickbench.servers.reports import REGION_REPORT_SECONDS, own_figures, read_reports
from tickbench.statistics.freezes import freezes_in, slow_above
from tickbench.statistics.ticks import drift, has_settled, instability_ratio
from tickbench.trials.assessment import FREEZES_PER_TICK, Assessment
from tickbench.trials.evidence import MAIN_THREAD, REPORT, TRIED_REPORT, WINDOW, Evidence, Floats
from tickbench.trials.memory import runtime_source_of
from tickbench.trials.settings import Checks
from tickbench.trials.ticks import ticks_of

HEAP, PACKETS = "heap_after_gc_mib", "packets_per_tick"
FIGURES = (
    *("tps", "client_tps", WORST_GROUP_MSPT),
    *("mspt_mean", "mspt_p50", "mspt_p95", "mspt_p99", "mspt_max"),
    *("instability", "ticks", "window_s", "warmup_ticks", "mobs_at_start", "mobs_at_end"),
    *("new_chunks", "own_tps", "own_mspt", "regions", "worst_region_tps", "median_region_tps"),
    *("worst_region_mspt", "median_region_mspt"),
    *common.USAGE_FIGURES,
    *("cpu_ms_per_tick", "stall_ms", "bots_behind", "main_thread_ms_per_tick"),
    *("load_work", *latency.FIGURES, "bot_processes", FREEZES_PER_TICK, PACKETS),
)
_BEAN = "the game's JMX bean"
_SMALLEST_DRIFT_MS = 1
_LEAST_STATUSES = 3
_SECONDS_TO_LEAVE_A_CHUNK, _SHORTEST_WAY = 4, 8
_STALL_WORTH_A_WARNING_MS = 250
_CHUNKS_BETWEEN_REGIONS, _CHUNKS_BEYOND_A_VIEW = 64, 13  # Folia's, by default and at worst


def assess(params: LoadParams, evidence: Evidence, checks: Checks) -> Assessment:
    judge = Judge(params, evidence, checks)
    for step in judge.steps().values():
        step()
    finish_tick_figures(evidence, judge.result)
    has_own_world = evidence.server.settings.world or evidence.server.settings.folder
    if judge.result.problems and params.far_from_spawn and has_own_world and not params.positions:
        judge.result.warnings.append(
            "its pens stand beyond x = 5,000. If that is outside your world's border, set "
            "'far_from_spawn: false' or 'positions'"
        )
    return judge.result


class Judge:
    def __init__(self, params: LoadParams, evidence: Evidence, checks: Checks) -> None:
        self._params, self._evidence, self._checks = params, evidence, checks
        self._server = evidence.server
        self._window = evidence.spans[WINDOW]
        self.result = Assessment(figures={"window_s": evidence.own_seconds(self._window)})
        self._figures = self.result.figures
        answers = evidence.replies(TRIED_REPORT) if self._server.may_answer_tick_query else []
        self._tried_report = answers if own_figures(read_reports(answers)) else []

    def steps(self) -> dict[str, Callable[[], None]]:
        """The checks of a trial in order, by what each one tests. `tickbench doctor` shows them."""
        evidence, window, checks, result = self._evidence, self._window, self._checks, self.result
        by_console = {
            "every command is accepted": lambda: common.check_commands(evidence, result),
            "the difficulty is as set": self._check_difficulty,
        }
        if "exploring" in self._params.roles:
            by_console["explorers reach new terrain"] = self._count_new_chunks
        else:
            by_console["the mobs are there at both ends of the window"] = self._count_mobs
        if self._params.loads:
            plots = plots_over(lay_out(self._params), self._params)
            by_console["the loads keep working"] = lambda: check_loads(
                plots, evidence, checks, result
            )
        answers = {
            "the server answers what the bots do": lambda: latency.check_answers(
                self._params.roles, evidence, checks, result
            )
        }
        is_idle = set(self._params.roles) <= {"standing", "wandering"} and not self._params.bots_on
        terrain = {"the terrain is there before the window opens": self._check_terrain}
        own_report = {"its own report of its speed can be read": self._read_own_figures}
        trace = {"every tick is traced": self._time_ticks}
        by_bots = {
            "the bots stay, and keep receiving": lambda: common.check_bots(
                evidence, window, checks, result, rejoiners_of(self._params)
            ),
            **({} if "exploring" in self._params.roles else terrain),
            **({} if is_idle else answers),
            "the bots can time the ticks": lambda: time_at_clients(
                lay_out(self._params), evidence, result
            ),
        }
        kept = {"its places stay loaded": lambda: check_kept_loaded(self._params, evidence, result)}
        return {
            **(by_console if self._server.has_console else {}),
            **(by_bots if self._params.has_bots else kept),
            **(own_report if self._server.report_commands or self._tried_report else {}),
            **(trace if self._server.is_traced else {}),
            "its CPU and memory can be read": self._measure_usage,
            "the bots keep up": lambda: check_backlog(evidence, checks, result),
        }

    def _measure_usage(self) -> None:
        figures = self._figures
        common.measure_usage(self._evidence, self._window, self._checks, self.result)
        seconds = self._window[1] - self._window[0]
        cpu_seconds = figures["cores_busy"] * seconds
        ticks = figures.get("ticks") or figures.get("tps", 0) * figures["window_s"]
        source = runtime_source_of(self._server)
        if self._params.collect and (heap := source.settled_heap(self._evidence, self._window)):
            figures[HEAP] = heap
        if packets := self._packets_per_tick():
            figures[PACKETS] = packets
        if ticks and not self._server.has_regions:
            figures["cpu_ms_per_tick"] = 1000 * cpu_seconds / ticks
        if ticks and self._evidence.has_sampled(MAIN_THREAD):
            busy = self._evidence.cores_busy(MAIN_THREAD, self._window)
            figures |= {"main_thread_ms_per_tick": 1000 * busy * seconds / ticks} if busy else {}
        if ticks and len(self._evidence.pauses):
            # Alone, it would have taken this long for those ticks.
            figures["cores_busy"] = cpu_seconds / max(figures["window_s"], ticks / FULL_TPS)

    def _packets_per_tick(self) -> float | None:
        """The mean of what each bot receives."""
        start, end = self._window
        statuses = [e for e in self._evidence.bot_events("status") if start <= e["time"] <= end]
        if len(statuses) < _LEAST_STATUSES or not (rate := self._figures.get("client_tps")):
            return None
        first, last = statuses[0], statuses[-1]
        gains = [count - first["packets"].get(bot, 0) for bot, count in last["packets"].items()]
        span = first["time"], last["time"]
        traced = (
            0 if self._server.has_regions else len(self._evidence.traced("tick").within(span).times)
        )
        ticks = traced or rate * self._evidence.own_seconds(span)
        return float(np.mean(gains) / ticks) if gains else None

    def _check_difficulty(self) -> None:
        replies = self._evidence.replies(COUNT_BEFORE) + self._evidence.replies(COUNT_AFTER)
        wanted = self._params.difficulty_in_effect
        for other in sorted(self._evidence.dialect.difficulties(replies) - {wanted}):
            self.result.problems.append(
                f"the difficulty was set to {wanted}, but the server says {other}"
            )

    def _check_terrain(self) -> None:
        bots = [bot for group in lay_out(self._params) for bot in group.stayers]
        check_terrain(self._evidence, self._window, bots, self._params.view_distance, self.result)

    def _count_mobs(self) -> None:
        params = self._params
        is_idle = params.mobs and params.mob in HOSTILE - CHASERS and not params.is_survival
        if is_idle and self._server.type.survival and params.has_bots:
            self.result.warnings.append(
                f"a {params.mob} ignores these creative bots, so this is the cost of idle ones"
            )
        ends = {COUNT_BEFORE: "start", COUNT_AFTER: "end"}
        if self._evidence.dialect.counting_kills:
            del ends[COUNT_BEFORE]
        for purpose, end in ends.items():
            counts = self._evidence.dialect.entity_counts(self._evidence.replies(purpose))
            if len(counts) != params.groups:
                self.result.problems.append(
                    f"mobs were counted for {len(counts)} of {params.groups} groups "
                    f"at the {end} of the window"
                )
                continue
            self._figures[f"mobs_at_{end}"] = found = sum(counts)
            if params.mobs - found > params.mobs * self._checks.mob_shortfall:
                self.result.problems.append(
                    f"only {found:,} of {params.mobs:,} mobs were there at the {end} of the window"
                )

    def _count_new_chunks(self) -> None:
        statuses = self._evidence.bot_events("status")
        within = [each for each in statuses if self._window[0] <= each["time"] <= self._window[1]]
        if len(within) < _SECONDS_TO_LEAVE_A_CHUNK:
            self.result.warnings.append("the window is too short to show that the bots explored")
            return
        first, last = within[0], within[-1]
        self._figures["new_chunks"] = sum(last["chunks"].values()) - sum(first["chunks"].values())
        # An overloaded server may send no terrain, but it has no reason to hold a player back.
        for bot, place in first["positions"].items():
            if (
                bot in last["positions"]
                and math.dist(place, last["positions"][bot]) < _SHORTEST_WAY
            ):
                self.result.problems.append(
                    f"bot {bot} was meant to explore, but was held in place"
                )
                return

    def _region_speeds_of_the_window(self) -> dict[str, float]:
        """The regions' figures, from the reports that cover no warm-up, or else from the last."""
        polls = [batch for batch in self._evidence.batches if batch.purpose == REPORT]
        late = [each for each in polls if each.time >= self._window[0] + REGION_REPORT_SECONDS]
        found = own_figures(read_reports([r for each in late or polls[-1:] for r in each.replies]))
        return {key: value for key, value in found.items() if "_region_" in key}

    def _read_own_figures(self) -> None:
        params, server = self._params, self._server
        replies = self._tried_report or self._evidence.replies(REPORT)
        own = own_figures(read_reports(replies))
        own |= self._region_speeds_of_the_window()
        if "own_tps" in own:  # Paper's rate counts the sprinted ticks of the warm-up.
            own["own_tps"] = min(own["own_tps"], FULL_TPS)
        if not len(self._evidence.pauses):  # which the server takes for slow ticks
            self._figures.update({key: value for key, value in own.items() if key in FIGURES})
        if not own:
            needed = not server.is_traced or (server.has_regions and params.expect_regions)
            (self.result.problems if needed else self.result.warnings).append(
                f"expected a report in reply to '{server.report_commands[0]}', "
                f"but saw '{''.join(replies[:1]):.200}'"
            )
        elif not server.is_traced:
            self.result.tick_source = "the server's own report"
        if params.expect_regions and (found := own.get("regions")) not in (
            None,
            params.expect_regions,
        ):
            self.result.problems.append(
                f"expected {params.expect_regions} regions, but the server had {found:.0f}"
            )
        elif not params.expect_regions and own.get("regions", math.inf) < self._regions_implied():
            self.result.warnings.append(
                f"groups {params.spacing:,} blocks apart should have a region each, but the server "
                f"had {own['regions']:.0f} for {params.groups}. Loaded chunks between them join "
                "regions, and so does the spawn; set 'far_from_spawn', or raise 'spacing'"
            )
        bots = params.groups * (params.bots_per_group - params.roles.count("rejoining"))
        if (online := own.get("players_online", bots)) < bots:
            self.result.problems.append(
                f"the server had only {online:.0f} of {bots} players online"
            )

    def _regions_implied(self) -> int:
        params = self._params
        apart = 16 * (_CHUNKS_BETWEEN_REGIONS + 2 * (params.view_distance + _CHUNKS_BEYOND_A_VIEW))
        return params.groups if not params.positions and params.spacing >= apart else 0

    def _time_ticks(self) -> None:
        ticks = ticks_of(self._evidence)
        durations = ticks.durations
        client_tps = self._figures.get("client_tps", 0)
        seen_by_clients = min(client_tps, FULL_TPS) * self._figures["window_s"]
        if len(durations) < max(1, seen_by_clients / 2):
            method = f"the trace of {self._server.type.tick_method or 'ticks'}"
            self.result.problems.append(
                f"ticks were not recorded: {_BEAN if self._server.reads_tick_bean else method} "
                f"has {len(durations)} in the window, where the clients saw about "
                f"{seen_by_clients:.0f}"
            )
            return
        p50, p95, p99 = np.percentile(durations, [50, 95, 99])
        self._figures.update(ticks=len(durations), mspt_mean=durations.mean())
        self._figures.update(mspt_p50=p50, mspt_p95=p95, mspt_p99=p99, mspt_max=durations.max())
        self.result.freezes = freezes = freezes_in(ticks.times, durations)
        self._figures[FREEZES_PER_TICK] = sum(each.ms for each in freezes) / len(durations)
        source = "pooled trace" if self._server.has_regions else "trace"
        self.result.tick_source = _BEAN if self._server.reads_tick_bean else source
        if not self._server.has_regions:  # pooled ticks are no series
            self._figures["tps"] = min(ticks.per_second, FULL_TPS)
            self._figures["instability"] = instability_ratio(durations)
            self._figures["stall_ms"] = ticks.stalls.sum()
        if (longest := ticks.stalls.max()) >= _STALL_WORTH_A_WARNING_MS:
            self.result.warnings.append(
                f"the server stalled for {number(longest)} ms between two ticks, which counts "
                "as a long tick"
            )
        self._check_steadiness(np.minimum(durations, slow_above(durations)))

    def _check_steadiness(self, durations: Floats) -> None:
        warm_up = self._evidence.spans[WARM_UP][0], self._window[0]
        if self._server.has_regions:
            packets: dict[str, int] = defaultdict(int)
            for event in self._evidence.bot_events("time_packet"):
                packets[event["bot"]] += warm_up[0] <= event["time"] < warm_up[1]
            warmed = TICKS_PER_TIME_PACKET * min(packets.values(), default=0)
        else:
            warmed = len(self._evidence.traced("tick").within(warm_up).times)
        self._figures["warmup_ticks"] = warmed
        if warmed < self._params.warmup_ticks - TICKS_PER_TIME_PACKET:
            self.result.warnings.append(
                f"the warm-up ended after {warmed:,} of {self._params.warmup_ticks:,} ticks; "
                "raise warmup_cap_seconds"
            )
        elif self._params.warmup == "settled" and not self._has_settled():
            self.result.warnings.append(
                "its ticks had not settled when the warm-up ended; raise warmup_cap_seconds"
            )
        early, late = drift(durations)
        advice = "it is still ageing" if self._params.age_seconds else "raise warmup_ticks"
        if all(
            abs(each - early) > max(self._checks.drift * min(early, each), _SMALLEST_DRIFT_MS)
            for each in (late, late * self._change_of_speed())
        ):
            self.result.warnings.append(
                f"the mean tick drifted from {number(early)} to {number(late)} ms between the "
                f"halves of the window; {advice}"
            )

    def _change_of_speed(self) -> float:
        """The change in the machine's speed between the halves of the window."""
        if not self._evidence.has_sampled("core_speed"):
            return 1
        speeds = self._evidence.sampled("core_speed").within(self._window).values
        early, late = drift(speeds) if len(speeds) else (1, 1)
        return late / early

    def _has_settled(self) -> bool:
        costs = self._evidence.parsed(WARM_UP_COSTS, lambda text: [*map(float, text.split()[1:])])
        return has_settled(costs)
