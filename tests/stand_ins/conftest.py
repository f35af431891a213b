import socket

import pytest

from tests.stand_ins.jars import build_stand_in
from tests.stand_ins.programs import ANY_JAVA, QUICK_START


@pytest.fixture
def command(java, minestom_jar, tmp_path):
    def command_for(flavour, *flags):
        jar = build_stand_in(flavour, java, minestom_jar, tmp_path)
        return [java, *QUICK_START, ANY_JAVA, *flags, "-jar", jar, "--nogui"]

    return command_for


@pytest.fixture
def port(tmp_path):
    """Of a server folder that is ready to start."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        free = probe.getsockname()[1]
    (tmp_path / "eula.txt").write_text("eula=true\n")
    (tmp_path / "server.properties").write_text(f"server-port={free}\nview-distance=2\n")
    return free
