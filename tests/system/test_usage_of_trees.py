import sys

from tests.project import wait_for
from tickbench.system.child import Child

LAUNCHER = """
import subprocess, sys
print("waiting", flush=True)
input()
subprocess.run([sys.executable, "-c", "held = b'x' * 2**27; print('holds', flush=True); input()"])
"""


def test_a_process_counts_from_the_first_sample_after_its_start(tmp_path):
    lines, command = [], [sys.executable, "-c", LAUNCHER]
    with Child(command, folder=tmp_path, log=tmp_path / "log", on_line=lines.append) as child:
        usage = child.usage()
        wait_for(lambda: "waiting" in lines, seconds=60)
        _, alone = usage.read()
        child.send("go")
        wait_for(lambda: "holds" in lines, seconds=60)
        assert usage.read()[1] > alone + 128
