"""How long a `chunkgen` trial waits for a GPU mod, on a made-up console and clock."""

import contextlib
from types import SimpleNamespace

import pytest

from tickbench.kinds.chunkgen import opencl, procedure

WRITTEN = "OpenCL codegen for world minecraft:overworld finished in 1.2 s\n"
BEGUN, ENDED = (f"Compil{end} program for overworld for device GPU\n" for end in ("ing", "ed"))


@pytest.mark.parametrize(
    ("log", "is_compiling", "problem"),
    [
        (BEGUN * 2 + ENDED, True, "does not show that the GPU mod compiled"),
        (BEGUN * 2 + ENDED * 2, False, "None"),
        (BEGUN + "Failed to compile program for device GPU", False, "fell back to the CPU"),
    ],
)
def test_every_program_must_be_compiled(log, is_compiling, problem):
    assert opencl.is_compiling(WRITTEN + log) == is_compiling
    assert problem in str(opencl.problem_in(WRITTEN + log))


@pytest.mark.parametrize(("stalls_at", "ends_at"), [(300, 420), (9000, 7200)])
def test_a_square_ends_early_only_when_its_count_stands_still(stalls_at, ends_at):
    now, listeners = 0, []

    def wait(done, limit):
        nonlocal now
        deadline = now + limit
        while not done() and now < deadline:
            now += 1
            count = min(now, stalls_at) // 60  # a chunk a minute is slow, but no stall
            listeners[0](now, f"[Chunky] Task running for world. Processed: {count} chunks")
        return done()

    session = SimpleNamespace(
        server=SimpleNamespace(type=SimpleNamespace(chunky_world="world")),
        console=SimpleNamespace(listeners=listeners),
        limits=SimpleNamespace(reply=120),
        phase=lambda *_: contextlib.nullcontext(),
        run_commands=lambda *_: [],
        clock=lambda: now,
        wait=wait,
    )
    procedure._generate(session, "generate", 0, 1024, cap=7200)
    assert now == pytest.approx(ends_at, abs=2)
