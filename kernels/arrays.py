"""Names for the array types that the kernels pass around."""

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Shorts = NDArray[np.int16]
Words = NDArray[np.uint64]
# Unsigned, so that numba emits no test for a negative index.
Indices = NDArray[np.uint32]
