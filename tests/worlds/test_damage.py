import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_damaged_real_chunks_never_make_compiled_code_leave_its_arrays(shared, tmp_path):
    """numba is told to check every index, so a stray one raises IndexError."""
    output = subprocess.check_output(
        [sys.executable, "-m", "tests.worlds.damage", shared / "worlds", tmp_path],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path / "numba")},
    )
    read, refused = map(int, output.split())
    assert read > 100
    assert refused > 1500
