import shutil
from pathlib import Path

import pytest

SAMPLES = sorted(Path(__file__).parent.glob("format-*.tar.xz"))


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    """Into a working folder with no config, and with an empty cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TICKBENCH_CACHE", str(tmp_path / "cache"))

    def results_in(archive):
        shutil.unpack_archive(archive)
        return Path("results")

    return results_in


@pytest.fixture(params=SAMPLES, ids=lambda file: file.name.partition(".")[0])
def sample(request, unpack):
    return unpack(request.param)
