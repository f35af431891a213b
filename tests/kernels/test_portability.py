import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_the_kernels_are_right_without_this_cpus_vector_extensions() -> None:
    here = Path(__file__).parent
    tests = [
        "test_push.py::test_matches_brute_force",
        "test_paths.py::test_field_matches_a_plain_search",
    ]
    subprocess.run(
        [sys.executable, "-m", "pytest", "-qk", "cpu1", *(f"{here}/{test}" for test in tests)],
        env=os.environ | {"NUMBA_CPU_NAME": "generic"},
        check=True,
    )
