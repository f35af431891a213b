"""Made-up evidence of `chunkgen` attempts."""

import json

from tests.stand_ins.evidence import HOST
from tickbench.kinds.chunkgen.params import chunks_in
from tickbench.kinds.chunkgen.records import Generation
from tickbench.trials.attempts import Record, begin_attempt
from tickbench.trials.evidence import SAMPLE_COLUMNS

STARTED = "[Chunky] Task started in world for the square region centered at 0, 0 with radius 1024."
RUNNING = "[Chunky] Task running for world. Processed: 9511 chunks (57.15%), ETA: 0:02:18"
CORES, SAVE_SECONDS = 3, 7


def finished(chunks):
    return (
        f"[Chunky] Task finished for world. Processed: {chunks} chunks (100.00%), Total time: 0:1"
    )


def config(servers=("base", "other"), repeats=3, **params):
    return {
        "servers": {name: {"type": "minestom"} for name in servers},
        "experiments": [
            {
                "name": "terrain",
                "kind": "chunkgen",
                "servers": list(servers),
                "repeats": repeats,
                "params": {"radius": 1024, "warmup_radius": 0} | params,
            }
        ],
    }


def store_attempt(trial, seconds=100.0, *, said=None, replies=(), console="", **generation):
    """`said` has Chunky's messages: the first as the task starts, the rest after `seconds`."""
    end, chunks = 10 + seconds, chunks_in(trial.params["radius"])
    record = Record(
        trial=trial.id,
        kind="chunkgen",
        params=trial.params,
        server={},
        run="first",
        host=HOST,
        versions={},
        started=0,
        ended=end + 10,
        failure=None,
        spans={"generate": (9.99, end), "stop": (end, end + SAVE_SECONDS)},
    )
    folder = begin_attempt(trial, record).folder
    said = [STARTED, finished(chunks)] if said is None else said
    messages = {"generate": [(end if index else 10, line) for index, line in enumerate(said)]}
    Generation(**{"messages": messages, "full_chunks": chunks} | generation).save(folder)

    used = ({"time": t, "server_cpu_s": CORES * t, "machine_cpu_s": CORES * t} for t in (0, end))
    rows = [",".join(str(row.get(column, 0)) for column in SAMPLE_COLUMNS) for row in used]
    (folder / "samples.csv").write_text("\n".join([",".join(SAMPLE_COLUMNS), *rows]))
    batch = {
        "purpose": "select",
        "sender": "console",
        "time": 5,
        "commands": [],
        "replies": list(replies),
    }
    (folder / "commands.jsonl").write_text(json.dumps(batch))
    (folder / "console.log").write_text(console)
    return folder
