import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """The command reads the config of the last run in its folder."""
    monkeypatch.chdir(tmp_path)
