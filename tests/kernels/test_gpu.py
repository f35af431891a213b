"""What is particular to the GPU. test_push.py and test_paths.py check its results."""

import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.random import default_rng

from kernels.gpu import GpuUnavailableError, device
from kernels.paths import flow_field, path_lengths
from kernels.paths import gpu as paths_gpu
from kernels.push import gpu as push_gpu
from kernels.push import push
from kernels.push.precision import relative_error
from kernels.push.reference import sum_over_pairs
from tests.kernels.cuda_on_cpu.cupy_stand_in import CupyStandIn

RTX_3060, H100 = (28, 1536), (132, 2048)


def test_says_why_there_is_no_gpu(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "cupy", None)
    device.cache_clear()
    with pytest.raises(GpuUnavailableError, match="CuPy is not installed"):
        push([0], [0], [0], backend="gpu")


def test_passes_on_the_drivers_complaint(shim: CupyStandIn) -> None:
    def refuse() -> int:
        raise RuntimeError("cudaErrorInsufficientDriver")

    shim.cuda.runtime.getDevice = refuse
    with pytest.raises(GpuUnavailableError, match="no usable NVIDIA GPU: cudaErrorInsuff"):
        device()


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ["sm_75", "sm_86", "sm_90"])
@pytest.mark.parametrize(
    ("source", "options"),
    [
        *((push_gpu.SOURCE, options) for options in push_gpu.OPTIONS.values()),
        (paths_gpu.SOURCE, paths_gpu.OPTIONS),
    ],
)
def test_nvrtc_compiles(source: Path, options: tuple[str, ...], architecture: str) -> None:
    nvrtc = pytest.importorskip("cuda.bindings.nvrtc")
    flags = [*options, f"-arch={architecture}"]
    _, program = nvrtc.nvrtcCreateProgram(source.read_bytes(), source.name.encode(), 0, [], [])
    (status,) = nvrtc.nvrtcCompileProgram(program, len(flags), [flag.encode() for flag in flags])
    log = bytearray(nvrtc.nvrtcGetProgramLogSize(program)[1])
    nvrtc.nvrtcGetProgramLog(program, log)
    assert (status, log.strip(b"\0").decode()) == (nvrtc.nvrtcResult.NVRTC_SUCCESS, "")
    assert nvrtc.nvrtcGetCUBINSize(program)[1] > 0


@pytest.mark.slow
@pytest.mark.parametrize("shim", [RTX_3060, H100], indirect=True)
@pytest.mark.parametrize(("mobs", "launches"), [(1_000, 1), (3_000, 4)])
def test_push_on_real_cards_sizes(shim: CupyStandIn, mobs: int, launches: int) -> None:
    x, y, z = default_rng(1).uniform(-6, 6, (3, mobs))
    first = push(x, y, z, backend="gpu")
    assert len(shim.launched) == launches
    allocations = shim.allocations
    second = push(z, y, x, backend="gpu")
    assert shim.allocations == allocations
    expected = sum_over_pairs(x, y, z).changes
    np.testing.assert_allclose(first, expected, rtol=0, atol=1e-12)
    np.testing.assert_allclose(second[:, ::-1], expected, rtol=0, atol=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("mobs", [200, 2_000])
def test_single_precision_matches_the_cpus(shim: CupyStandIn, mobs: int) -> None:
    positions = default_rng(2).uniform(0, 9, (3, mobs)) + 1e6
    changes = push_gpu.push_on_gpu(*positions, "float32")
    assert changes.dtype == np.float32
    assert relative_error(changes, sum_over_pairs(*positions.astype(np.float32)).changes) < 1e-5


@pytest.mark.slow
@pytest.mark.parametrize("shim", [(1, 1024)], indirect=True)
def test_any_number_of_fields_is_one_launch(shim: CupyStandIn) -> None:
    """Two blocks take turns at five targets, on a map too large for shared memory."""
    walkable = np.ones((300, 290), np.bool_)
    random = default_rng(3)
    starts, targets = random.integers(290, size=(700, 2)), random.integers(120, 170, (5, 2))
    chases = np.arange(700) % 5
    lengths = path_lengths(walkable, starts, targets, chases, backend="gpu")
    np.testing.assert_array_equal(lengths, abs(starts - targets[chases]).sum(axis=1))
    assert shim.launched == ["flow_fields"]


@pytest.mark.slow
def test_the_shim_notices_a_missing_barrier(shim: CupyStandIn, tmp_path: Path) -> None:
    broken = tmp_path / "push.cu"
    broken.write_text(push_gpu.SOURCE.read_text().replace("__syncthreads();", ""))
    find_starts = device().kernel(broken, push_gpu.OPTIONS["float64"], "find_starts")
    intact = device().kernel(push_gpu.SOURCE, push_gpu.OPTIONS["float64"], "find_starts")
    gpu, cells = device(), push_gpu.TILE
    for kernel, is_right in (intact, True), (find_starts, False):
        with gpu.call():
            ones = gpu.staging(cells, "uint32")
            ones[:] = 1
            starts = gpu.buffer("starts", cells + 1, "uint32")
            kernel((1,), (push_gpu.BLOCK,), (gpu.upload("counts", ones), np.uint32(cells), starts))
            found = gpu.download(starts, cells + 1)
        assert np.array_equal(found, np.arange(cells + 1)) == is_right


@pytest.mark.slow
def test_the_shim_notices_a_barrier_that_some_threads_skip(
    shim: CupyStandIn, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    broken = tmp_path / "field.cu"
    code = paths_gpu.SOURCE.read_text()
    broken.write_text(code.replace("__syncthreads();", "if (threadIdx.x) __syncthreads();"))
    monkeypatch.setattr(paths_gpu, "SOURCE", broken)
    with pytest.raises(RuntimeError, match="barrier or shuffle that others never reach"):
        flow_field([[1, 1]], (0, 0), backend="gpu")
