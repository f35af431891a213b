"""Made-up evidence of `load` attempts, for testing what is derived from it."""

import json

from tickbench.system.host import Host
from tickbench.trials.attempts import Record, begin_attempt
from tickbench.trials.evidence import MACHINE_COLUMNS, SAMPLE_COLUMNS

HOST = Host(machine="one", processor="Test CPU", cores=4, memory_gib=8, system="Test")
START, END = 100.0, 120.0


def store_attempt(
    trial,
    tick_ms=10.0,
    *,
    late_tick_ms=None,
    counted=None,
    report=(),
    console=(),
    kicked=0,
    cores=(1.0, 0.2, 0.01, 1.21),
    group_tps=None,
    core_speed=None,
    steal=0,
    stopped=(0, 0),
    freezes=(),
    packets_per_tick=0.05,
    **record_fields,
):
    """`counted` is each group's count, and `cores` is of server, bots, harness and machine.

    `freezes` are pairs of the seconds into the window and the ms that a tick is held.
    """
    params = trial.params
    fields = {"run": "first", "host": HOST, "started": 50.0, "ended": 130.0, "failure": None}
    record = Record(
        trial=trial.id,
        kind="load",
        params=params,
        server={},
        versions={"tickbench": "0"},
        spans={"warm-up": (80.0, START), "window": (START, END)},
        **fields | record_fields,
    )
    folder = begin_attempt(trial, record).folder

    ticks, now, freezes = [], 80.0, sorted(freezes)
    while now < END + 5:
        held = freezes.pop(0)[1] if freezes and now >= START + freezes[0][0] else 0
        ticks.append((now, held + (late_tick_ms if late_tick_ms and now >= 110 else tick_ms)))
        now += max(50, ticks[-1][1]) / 1000
        now = stopped[1] if stopped[0] <= now < stopped[1] else now
    rows = [f"tick,{start},{duration},main" for start, duration in ticks]
    (folder / "trace.csv").write_text("\n".join(["event,time,value,thread", *rows]))

    server, bots, harness, machine = cores
    rows = [
        f"{t},{t * server},500,{t * bots},100,{t * harness},{t * machine}" for t in range(80, 125)
    ]
    columns = SAMPLE_COLUMNS + (MACHINE_COLUMNS if core_speed else ())
    if core_speed:
        rows = [f"{row},{second * steal},{core_speed},0" for second, row in enumerate(rows)]
    (folder / "samples.csv").write_text("\n".join([",".join(columns), *rows]))

    groups = range(params["groups"])
    names = {f"g{g}b{b}": g for g in groups for b in range(params["bots_per_group"])}
    events = [{"event": "joined", "time": 60, "bot": name} for name in names]
    for name, group in names.items():
        tps = (group_tps or {}).get(group, 1000 / max(50, tick_ms))
        times = [START + 20 * n / tps for n in range(21)]
        events += [{"event": "time_packet", "time": time, "bot": name} for time in times]
    events += [
        {
            "event": "status",
            "time": t,
            "packets": dict.fromkeys(names, round(20 * t * packets_per_tick)),
        }
        for t in range(80, 125)
    ]
    events += [
        {"event": "left", "time": 90, "bot": name, "reason": "kicked: Timed out"}
        for name in list(names)[:kicked]
    ]
    (folder / "bots.log").write_text("\n".join(map(json.dumps, events)))

    counted = [params["mobs"] // len(groups)] * len(groups) if counted is None else counted
    counts = [f"Test passed. Count: {count}" if count else "Test failed" for count in counted]
    replies = {"count before": counts, "count after": counts, "report": list(report)}
    batches = (
        {"purpose": purpose, "sender": "console", "time": START, "commands": [], "replies": lines}
        for purpose, lines in replies.items()
    )
    (folder / "commands.jsonl").write_text("\n".join(map(json.dumps, batches)))
    (folder / "console.log").write_text("\n".join(console))
    return folder
