import argparse
import os
import sys

from tickbench.bots.light.dealer import deal
from tickbench.bots.light.loop import Loop

_OPEN_FILES = 8192

parser = argparse.ArgumentParser()
parser.add_argument("--processes", type=int, default=1, help="at most one for each core")
parser.add_argument("--tunnel", default="", help="a Unix socket that leads to the server")
options = parser.parse_args()

if sys.platform != "win32":
    import resource

    # Each bot needs a socket, and many systems allow a process only 256 or 1,024 at first.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        allowed = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))

if (processes := min(options.processes, os.cpu_count() or 1)) > 1:
    sys.exit(deal(processes, ["--tunnel", options.tunnel]))
Loop(options.tunnel).run()
