import subprocess
import sys
import sysconfig
import zipfile

import pytest
import yaml

from tests.project import load
from tickbench import paths


@pytest.mark.slow
def test_a_wheel_runs_outside_the_checkout(tmp_path):
    def call(*command, folder=tmp_path):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, paths.WORKFLOW)
    (wheel,) = tmp_path.glob("*.whl")
    top_level = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in top_level if not name.endswith(".dist-info")} == {"tickbench"}

    # It borrows this environment's libraries, but not its link to the checkout.
    venv = tmp_path / "an env"
    call(sys.executable, "-m", "venv", venv)
    programs = venv / ("Scripts" if sys.platform == "win32" else "bin")
    call(programs / "python", "-m", "pip", "install", "--no-deps", wheel)
    packages = next(venv.rglob("site-packages"))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    where = call(programs / "python", "-c", "from tickbench import paths; print(paths.WORKFLOW)")
    assert where.startswith(str(packages))

    folder = tmp_path / "my bénch"
    call(programs / "tickbench", "init", folder)
    assert "villagers/minestom-1-thread" in call(programs / "tickbench", "run", "-n", folder=folder)
    small = {"limits": {"quiet": 0}, "experiments": [load("e", ["minestom-all-threads"])]}
    (folder / "small.yaml").write_text(yaml.safe_dump(small))
    call(programs / "tickbench", "run", "--configfile", "small.yaml", folder=folder)
    assert "Of 1 trial: 1 ok" in (folder / "results/SUMMARY.md").read_text(encoding="utf-8")
