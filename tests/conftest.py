import os
from pathlib import Path

import pytest

from tickbench.system.exclusive import machine_lock
from tickbench.tools import TOOLS, java_program

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """Real logs, settings and worlds. They belong to others, so the project holds no copy."""
    folder = Path(os.environ.get("TICKBENCH_TEST_DATA", SHARED))
    if not folder.is_dir():
        pytest.skip("the folder of real server data is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def installed():
    def install(name):
        if not TOOLS[name].is_installed():
            with machine_lock():
                TOOLS[name].install()
        return TOOLS[name]

    return install


@pytest.fixture(scope="session")
def java(installed):
    installed("jdk")
    return java_program()


@pytest.fixture(scope="session")
def minestom_jar(installed):
    return installed("minestom-host").folder / "server.jar"
