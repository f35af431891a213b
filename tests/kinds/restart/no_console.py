"""Runs a Node server with its console hidden, and has it save on SIGTERM.

The arguments are a folder of the world to lose at each start, Node, its modules and the script.
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

lost, node, modules, script = sys.argv[1:]
shutil.rmtree(Path("world") / lost, ignore_errors=True)
server = subprocess.Popen(
    [node, "-e", "process.on('SIGTERM', () => {}); require(process.argv[1])", script],
    env=os.environ | {"NODE_PATH": modules},
    stdin=subprocess.PIPE,
    bufsize=0,
)
signal.signal(signal.SIGTERM, lambda *_: server.stdin.write(b"stop\n"))
server.wait()
