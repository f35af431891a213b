"""Whether work planted between the Minestom host's ticks shows in the deciding figure.

python -m benchmarks.between_ticks [MS [ROUNDS]]
"""

import sys
import tempfile
from pathlib import Path
from statistics import fmean

from scipy.stats import ttest_1samp

from tests.project import Project, load


def main(planted="3", rounds="6"):
    plain = {"type": "minestom", "threads": 1, "heap": "1G"}
    servers = {"plain": plain, "planted": plain | {"jvm": [f"-Dtickbench.between-ticks={planted}"]}}
    params = {"mobs": 200, "warmup": "settled", "warmup_ticks": 1600, "window_seconds": 10}
    matrix, repeats = {"turns": [True, False]}, range(1, int(rounds) + 1)
    experiment = load("e", [*servers], matrix, len(repeats), client="light", **params)
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        project.configure(experiment, servers=servers)
        workflow = project.start("snakemake", "-j1", "results/SUMMARY.md")
        said = workflow.communicate()[0]
        assert workflow.returncode == 0, said
        ticks = {(r["config"], r["server"], r["repeat"]): r["mspt_mean"] for r in project.table()}
        for verdict in project.table("verdicts"):
            config, metric = verdict["config"], verdict["metric"]
            pairs = [[float(ticks[config, name, str(n)]) for name in servers] for n in repeats]
            found = [other - one for one, other in pairs]
            low, high = ttest_1samp(found, 0).confidence_interval()
            longer = f"{fmean(found):.2f} ms longer ({low:.2f} to {high:.2f})"
            print(f"{config}: {verdict['verdict']} by {metric}, {longer}")
            print("  " + ", ".join(f"{one:.2f} and {other:.2f} ms" for one, other in pairs))


if __name__ == "__main__":
    main(*sys.argv[1:])
