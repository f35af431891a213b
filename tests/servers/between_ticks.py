"""Whether work planted between the Minestom host's ticks shows in the deciding figure.

python -m tests.servers.between_ticks [MS]
"""

import sys
import tempfile
from pathlib import Path
from statistics import fmean

from tests.project import Project, load


def main(planted="3"):
    plain = {"type": "minestom", "threads": 1, "heap": "1G"}
    servers = {"plain": plain, "planted": plain | {"jvm": [f"-Dtickbench.between-ticks={planted}"]}}
    params = {"mobs": 200, "warmup": "settled", "warmup_ticks": 1600, "window_seconds": 10}
    experiment = load("e", [*servers], {"turns": [True, False]}, 3, client="light", **params)
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        project.configure(experiment, servers=servers)
        workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
        said = workflow.communicate()[0]
        assert workflow.returncode == 0, said
        ticks = {(r["config"], r["server"], r["repeat"]): r["mspt_mean"] for r in project.table()}
        for verdict in project.table("verdicts"):
            config, metric = verdict["config"], verdict["metric"]
            rounds = [[float(ticks[config, name, n]) for name in servers] for n in "123"]
            found = [other - one for one, other in rounds]
            print(f"{config}: {verdict['verdict']} by {metric}, {fmean(found):.2f} ms longer")
            print("  " + ", ".join(f"{one:.2f} and {other:.2f} ms" for one, other in rounds))


if __name__ == "__main__":
    main(*sys.argv[1:])
