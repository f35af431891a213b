"""How tickbench uses numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int64]
Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compiles a function that may not allocate, since counting references would cost too much.

    numba's cache sees changes to a function's own file only. So call none from another file,
    and delete __pycache__ after changing a constant that one imports.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, _nrt=False)(function))
