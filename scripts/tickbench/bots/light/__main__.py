import sys

from tickbench.bots.light.loop import Loop

_OPEN_FILES = 8192

if sys.platform != "win32":
    import resource

    # Each bot needs a socket, and many systems allow a process only 256 or 1,024 at first.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        allowed = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))

Loop().run()
