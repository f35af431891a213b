"""A container whose log cannot be written."""

import errno
from pathlib import Path

import pytest

from tests.stand_ins.docker_engine import docker_engine
from tickbench.system.container import Container


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")
def test_a_full_log_is_not_taken_for_a_lost_engine(java, tmp_path_factory, tmp_path, monkeypatch):
    lines = []
    with docker_engine(tmp_path_factory.mktemp("engine")) as engine:
        monkeypatch.setenv("DOCKER_HOST", engine.environment["DOCKER_HOST"])
        container = Container(
            ["java", "--version"],
            folder=tmp_path,
            log=Path("/dev/full"),
            on_line=lines.append,
            image=engine.import_java_image(java),
            port=1,
            network="host",
        )
        with container, pytest.raises(OSError) as raised:
            container.exit_code(wait=30)
        assert raised.value.errno == errno.ENOSPC
        assert len(lines) > 1
        assert engine.client.containers.list(all=True) == []
