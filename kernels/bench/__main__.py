import os
import sys

# Snakemake and the like limit every library to one thread, and numba reads its limit on import.
_cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
os.environ["NUMBA_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(_cores)
os.environ.pop("OMP_THREAD_LIMIT", None)

from kernels.bench.cli import main  # noqa: E402

sys.exit(main())
