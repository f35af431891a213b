"""Run as a script, it confines its own process and then becomes the program, with the same id.

    launcher.py SUPERVISOR_SOCKET PROGRAM ARGUMENT...

It imports nothing of tickbench, since its time is part of every server's start.
"""

import ctypes
import json
import os
import signal
import socket
import struct
import sys

_SET_MODE_FILTER = 1
# SPEC_ALLOW, or some kernels slow the process with a mitigation; NEW_LISTENER; and
# WAIT_KILLABLE_RECV, so that no signal interrupts a call that the supervisor has taken up.
_FILTER_FLAGS = 4 | 8 | 32
_BYTES_PER_INSTRUCTION = 8


def _restrict_writes(places: list[str]) -> None:
    """Confines writes to these places, by Landlock's ABI 2 alone, so that all kernels agree."""
    from landlock import FSAccess, Ruleset

    making = (right for name, right in FSAccess.__members__.items() if name.startswith("MAKE_"))
    rights = FSAccess.WRITE_FILE | FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR | FSAccess.REFER
    ruleset = Ruleset(FSAccess(rights + sum(making)))
    for place in places:
        ruleset.allow(place, rules=None if os.path.isdir(place) else FSAccess.WRITE_FILE)  # noqa: PTH112
    ruleset.allow("/proc/self", rules=FSAccess.WRITE_FILE)  # threads are named there
    ruleset.allow("/tmp", rules=FSAccess.MAKE_SOCK)  # the supervisor admits only the one for jcmd
    ruleset.apply()


def _load_filter(seccomp_call: int, code: bytes) -> int:
    """Returns the descriptor on which the supervisor hears of trapped calls."""
    instructions = ctypes.create_string_buffer(code, len(code))
    program = struct.pack("HP", len(code) // _BYTES_PER_INSTRUCTION, ctypes.addressof(instructions))
    libc = ctypes.CDLL(None, use_errno=True)
    numbers = map(ctypes.c_long, (seccomp_call, _SET_MODE_FILTER, _FILTER_FLAGS))
    if (listener := int(libc.syscall(*numbers, program))) < 0:
        raise OSError(f"seccomp: {os.strerror(ctypes.get_errno())}")
    return listener


def main(address: str, *command: str) -> None:
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as supervisor:
        supervisor.connect(f"\0{address}")
        orders = json.loads(supervisor.recv(2**18))
        sys.path = orders["import_from"]  # the program's environment may have another HOME
        try:
            _restrict_writes(orders["write"])
            listener = _load_filter(orders["seccomp_call"], bytes.fromhex(orders["filter"]))
        except Exception as error:
            supervisor.send(f"{error}".encode(errors="replace"))
            return
        socket.send_fds(supervisor, [b"confined"], [listener])
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        try:
            os.execvp(command[0], command)  # which closes both descriptors
        except OSError as error:
            supervisor.send(f"{error.errno}".encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
