"""Trials, parity and the summary on both hosts."""

from types import SimpleNamespace

import pytest

from tests.in_process import run_jobs
from tests.project import quick
from tickbench.base import paths
from tickbench.base.errors import AttemptFailed
from tickbench.kinds.chunkgen import procedure
from tickbench.kinds.chunkgen.params import ChunkgenParams
from tickbench.worlds.layout import region_folder
from tickbench.worlds.reader import count_full_chunks

pytestmark = pytest.mark.slow


def chunkgen(name, servers, repeats, **params):
    params = {"radius": 100, "warmup_radius": 16, "parity_radius": 6} | params
    return {
        "name": name,
        "kind": "chunkgen",
        "servers": servers,
        "repeats": repeats,
        "params": params,
    }


def minestom(threads):
    return quick(heap="256M", chunk_threads=threads)


def test_threads_keep_the_terrain_and_another_seed_is_beyond_the_noise(project):
    squid = {"type": "flying-squid"}
    project.configure(
        chunkgen("stom", ["one", "four", "reseeded"], 2, server_seeds={"reseeded": 1}),
        chunkgen("squid", ["squid", "squid2"], 2, server_seeds={"squid2": 1}, share=True),
        chunkgen("capped", ["one", "squid"], 1, radius=1500, warmup_radius=0, cap_seconds=0.5),
        servers={
            "one": minestom(1),
            "four": minestom(4),
            "reseeded": minestom(4),
            "squid": squid,
            "squid2": squid,
        },
    )
    run_jobs(project, charts=True)

    trials = project.table()
    assert len(trials) == 12
    for trial in trials:
        attempt = project.folder / trial["evidence"]
        log = (attempt / "console.log").read_text(encoding="utf-8")
        if trial["experiment"] == "capped":
            assert (trial["status"], "cap_seconds" in trial["reason"]) == ("invalid", True)
            assert "[Chunky] Task stopped" in log
            continue
        assert (trial["status"], float(trial["chunks_on_disk"])) == ("ok", 15**2), trial["reason"]
        assert len(list((attempt / "regions").iterdir())) == 4
        assert ("Using 4 generator threads" in log) == (trial["server"] in ("four", "reseeded"))
        if trial["experiment"] == "squid":
            assert count_full_chunks(region_folder(attempt / "world")) == 15**2 + 3**2
        else:
            assert not (attempt / "world").exists()

    parity = [row for row in project.table("parity") if row["experiment"] != "capped"]
    assert {(row["server"], row["verdict"]) for row in parity} == {
        ("four", "within"),
        ("reseeded", "beyond"),
        ("squid2", "beyond"),
    }
    assert {(float(row["noise_max"]), row["chunks_compared"]) for row in parity} == {(0, "169")}
    assert "reseeded is **beyond the noise** of one" in project.summary
    assert (project.folder / paths.CHARTS / "stom.parity-1.png").exists()


def test_a_square_that_does_not_fit_on_the_disk_is_not_started(tmp_path, monkeypatch):
    usage = procedure.shutil.disk_usage(tmp_path)._replace(free=2**30)
    monkeypatch.setattr(procedure.shutil, "disk_usage", lambda _: usage)
    with pytest.raises(AttemptFailed, match=r"need about 3\.1 GiB of disk, and 1\.0 GiB are free"):
        procedure.run_chunkgen(ChunkgenParams(radius=3050), SimpleNamespace(evidence=tmp_path))
