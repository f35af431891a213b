"""The default method beside a plain long run, on servers that compute, wait or collect.

    python -m benchmarks.long_runs {light,heavy,collectors} FOLDER

The plain run is another process: a minute of warm-up, and a window of three with no pause.
"""

import argparse
from pathlib import Path

from tests.project import Project
from tests.stand_ins.plugins import Plugin, write_plugins

COMPUTES_5, GARBAGE = Plugin("Cruncher", 5000), Plugin("Litterer")
# The first of each group is its baseline.
GROUPS = {
    "light": {
        "computes-5": [COMPUTES_5],
        "waits-5": [Plugin("Sleeper", 5000)],
        "waits-70": [Plugin("Sleeper", 70_000)],
    },
    "heavy": {
        "computes-60": [Plugin("Cruncher", 60_000)],
        "busy-thread": [COMPUTES_5, Plugin("Renderer")],
    },
    "collectors": {"garbage-g1": [GARBAGE], "garbage-zgc": [GARBAGE]},
}
LOAD = {"groups": 1, "bots_per_group": 1, "mobs": 50, "client": "light", "view_distance": 2}


def server(folder: Path, plugins: list[Plugin]) -> dict[str, object]:
    write_plugins(folder, {each.template: each for each in plugins})
    flags = ["-XX:+UseZGC"] if folder.name.endswith("zgc") else []
    return {"type": "minestom", "threads": 1, "heap": "1G", "from": str(folder), "jvm": flags}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=15)
    options = parser.parse_args()
    folder, group = options.folder.resolve(), GROUPS[options.group]
    project, entry = Project(folder), {"kind": "load", "servers": list(group)}
    project.configure(
        entry | {"name": "default", "minutes": options.minutes, "params": LOAD},
        entry | {"name": "plain", "repeats": 1, "params": LOAD | {"window_seconds": 180}},
        servers={name: server(folder / name, plugins) for name, plugins in group.items()},
    )
    print(project.start("tickbench", "run").communicate()[0])
    ratios = {(row["experiment"], row["server"]): row for row in project.table("verdicts")}
    for name in list(group)[1:]:
        default, plain = ratios["default", name], float(ratios["plain", name]["ratio"])
        ratio, low, high = (float(default[key] or "nan") for key in ("ratio", "ci_low", "ci_high"))
        agreement = "inside" if low <= plain <= high else "OUTSIDE"
        print(f"{name}: {ratio:.3g} ({low:.3g} to {high:.3g}); plain {plain:.3g}, {agreement}")


if __name__ == "__main__":
    main()
