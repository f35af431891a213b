"""Flow fields on the GPU: one upload, one launch and one download, for any number of targets."""

from pathlib import Path

import numpy as np

from kernels.arrays import Bytes, Ints, Longs
from kernels.gpu import Device, DeviceArray, compiler_options, device
from kernels.paths.field import group_by_target

SOURCE = Path(__file__).with_name("field.cu")
SHARED_WORDS = 7_680  # 30 KB: three blocks fit a consumer card's multiprocessor.
MOST_THREADS = 512
WARP = 32
FIELD_CELLS = 2**26  # Bounds the memory of the fields being flooded at once.
OPTIONS = compiler_options({"SHARED_WORDS": SHARED_WORDS, "MOST_THREADS": MOST_THREADS})


def field_on_gpu(walkable: Bytes, targets: Longs) -> Ints:
    gpu = device()
    with gpu.call():
        fields, _ = _launch(
            gpu, walkable, np.empty((0, 2), np.int64), targets, np.empty(0, np.int64)
        )
        return gpu.download(fields, walkable.size).reshape(walkable.shape)


def lengths_on_gpu(walkable: Bytes, starts: Longs, targets: Longs, chases: Longs) -> Ints:
    """The mobs look their lengths up on the device, so no field comes back."""
    gpu = device()
    with gpu.call():
        _, lengths = _launch(gpu, walkable, starts, targets, chases)
        return gpu.download(lengths, len(starts))


def _launch(
    gpu: Device, walkable: Bytes, starts: Longs, targets: Longs, chases: Longs
) -> tuple[DeviceArray, DeviceArray]:
    rows, columns = walkable.shape
    header = (
        targets[:, 0] * columns + targets[:, 1],
        *group_by_target(starts, chases, len(targets))[:2],
        starts[:, 0] * columns + starts[:, 1],
    )
    header_length = sum(map(len, header))
    staged = gpu.staging(header_length + -(-walkable.size // 4), "uint32")
    np.concatenate(header, out=staged[:header_length], casting="unsafe")
    staged[header_length:].view(np.uint8)[: walkable.size] = walkable.ravel()
    request = gpu.upload("request", staged)

    words = rows * -(-columns // 32)
    threads = min(-(-words // WARP) * WARP, MOST_THREADS)
    blocks = min(
        len(targets), gpu.resident_threads // threads, max(FIELD_CELLS // walkable.size, 1)
    )
    spare = gpu.buffer("boards", 0 if 3 * words <= SHARED_WORDS else 3 * words * blocks, "uint32")
    fields = gpu.buffer("fields", blocks * walkable.size, "int32")
    lengths = gpu.buffer("lengths", len(starts), "int32")
    sizes = map(np.uint32, (rows, columns, len(targets), len(starts)))
    kernel = gpu.kernel(SOURCE, OPTIONS, "flow_fields")
    with gpu.launches():
        kernel((blocks,), (threads,), (request, *sizes, spare, fields, lengths))
    return fields, lengths
