import sys
from collections import defaultdict
from collections.abc import Iterator

import pytest

from kernels.backends import Backend
from kernels.gpu import GpuUnavailableError, device
from tests.kernels.cuda_on_cpu.cupy_stand_in import CupyStandIn


@pytest.fixture
def shim(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator[CupyStandIn]:
    """Puts a small imitation device behind the gpu back end."""
    cupy = CupyStandIn(*getattr(request, "param", (2, 1024)))
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    device.cache_clear()
    yield cupy
    device.cache_clear()


@pytest.fixture(
    params=["cpu1", *(pytest.param(n, marks=pytest.mark.slow) for n in ("cpu", "shim", "gpu"))]
)
def backend(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Backend:
    if request.param == "cpu1":
        return "cpu1"
    if request.param == "cpu":
        # Small inputs are to be shared out too, and unevenly.
        for module in ("kernels.push.cpu", "kernels.paths"):
            monkeypatch.setattr(f"{module}.thread_count", lambda: 7)
        monkeypatch.setattr("kernels.push.cpu.THREADED_WORK", 0)
        monkeypatch.setattr("kernels.paths.THREADED_WORK", defaultdict(int))
        return "cpu"
    if request.param == "shim":
        request.getfixturevalue("shim")
    try:
        device()
    except GpuUnavailableError as error:
        pytest.skip(str(error))
    return "gpu"
