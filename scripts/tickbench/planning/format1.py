"""What format 1 leaves unsaid, because only one release wrote it. Never change these values."""

from typing import Any

from tickbench.planning.benchmarks import stem_of
from tickbench.planning.plan import Benchmark, Plan, benchmark_file
from tickbench.trials.attempts import Record

_KERNELS_SOURCE = "2f28038b"
# That release's digests of its own tools, which a record has among its versions.
_SOURCES = {
    "bots": "c75320dd",
    "light-client": "9c9dc98f",
    "minestom-host": "3ef3059b",
    "flying-squid-host": "d5290bd7",
}
# Its method, in the terms of today's identities.
_METHOD: dict[str, Any] = {
    "method version": 1,
    "jdk17": "17.0.18",
    "jdk21": "21.0.10",
    "jdk": "25.0.2",
    "node": "24.16.0",
    "bots": "aaeb791c",
    "light-client": "8c1041f0",
    "minestom-host": "da812e6a",
    "flying-squid-host": "e63d7249",
    "our JVM flags": [
        "-Dstdout.encoding=UTF-8",
        "-Dstderr.encoding=UTF-8",
        "-Duser.language=en",
        "-Duser.country=US",
        "-XX:FlightRecorderOptions:repository=tmp,stackdepth=512",
        "-XX:StartFlightRecording:settings=./trace.jfc,filename=trace.jfr,maxsize=0",
    ],
    "our flags for profiles": ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"],
    "our collector": "-XX:+UseG1GC",
    "recording settings": "62e4ef93",
    "our server.properties": "f11e8036",
    "the rounded view": "d7d2e60e",
    "the square view": "a2822783",
    "the even_square view": "f522b190",
}


def method_of_record(record: Record, today: dict[str, Any]) -> dict[str, Any]:
    """The method of a format 1 attempt. `today` is this release's for the same config."""
    method = {key: _METHOD[key] for key in today if key in _METHOD} | {"kind": record.kind}
    for tool, released in _SOURCES.items():
        if (used := record.versions.get(f"{tool} source", released)) != released:
            method[tool] = used
    return method


def upgraded_plan(plan: Plan) -> Plan:
    def stem(benchmark: Benchmark) -> str:
        stems = [stem_of(benchmark, _KERNELS_SOURCE, with_gpu) for with_gpu in (True, False)]
        return next((s for s in stems if benchmark_file(plan.store, s).exists()), stems[-1])

    for experiment in plan.experiments:
        experiment.is_open = bool(experiment.ladders)
    return plan.changed(benchmarks={stem(each): each for each in plan.asked_benchmarks()})
