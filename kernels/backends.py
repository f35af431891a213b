"""Where a kernel can run."""

from typing import Literal, get_args

Backend = Literal["cpu1", "cpu", "gpu"]
BACKENDS: tuple[Backend, ...] = get_args(Backend)


def check_backend(backend: str) -> None:
    if backend not in BACKENDS:
        raise ValueError(f"backend must be one of {', '.join(BACKENDS)}; got {backend!r}")
