"""`bisect` or `history` on 16 commits, of which one costs 15% and one does not build.

    python -m benchmarks.commits {bisect,history} FOLDER

It prints what the command printed, and leaves the results in the folder.
"""

import argparse
import time
from pathlib import Path

from benchmarks.verdicts import LOAD
from tests.kinds.bisect.repository import host_with_history
from tests.project import Project

SLOW_FROM, UNBUILDABLE = 10, 7  # the first that a bisection looks at does not build


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["bisect", "history"])
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    project, fork = Project(options.folder), options.folder.resolve() / "fork"
    commits = host_with_history(fork, 16, SLOW_FROM, UNBUILDABLE)
    source = {"git": str(fork), "revision": "HEAD"}
    server = {"type": "minestom", "threads": 1, "heap": "1G", "source": source}
    entry = {"name": "e", "kind": "load", "servers": ["fork"], "params": LOAD}
    project.configure(entry, servers={"fork": server}, limits={"quiet": 60})
    start = time.monotonic()
    for line in project.start("tickbench", options.command, commits[0], commits[-1]).stdout:
        print(line, end="", flush=True)
    minutes = (time.monotonic() - start) / 60
    print(f"Truth: {commits[SLOW_FROM]:.7} costs 15%. It took {minutes:.1f} min.")


if __name__ == "__main__":
    main()
