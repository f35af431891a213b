"""The system calls that a confined program must ask for, and how each request is answered.

Reading, writing, sending, receiving and accepting are not among them, so no packet waits for us.
"""

import contextlib
import errno
import fcntl
import functools
import os
import select
import socket
import struct
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass

# Landlock does not govern these. Each has the places of its folder's descriptor and of its path.
FILE_CALLS: dict[str, tuple[int | None, int | None]] = {
    **dict.fromkeys(("chmod", "chown", "lchown", "utime", "utimes", "truncate"), (None, 0)),
    **dict.fromkeys(("setxattr", "lsetxattr", "removexattr", "lremovexattr"), (None, 0)),
    **dict.fromkeys(("fchmod", "fchown", "fsetxattr", "fremovexattr"), (0, None)),
    **dict.fromkeys(("fchmodat", "fchownat", "futimesat", "utimensat"), (0, 1)),
}
# libc's rename() is the first of these that the architecture has. Each has the place of its path.
RENAMES = {"rename": 0, "renameat": 1, "renameat2": 1}
_TRAPPED = ("socket", "bind", "listen", "connect", "kill", "rt_sigqueueinfo", *FILE_CALLS, *RENAMES)
# These would go round the others. Programs do without them, as on an older kernel. The numbers
# are fchmodat2, setxattrat, removexattrat and file_setattr, which libseccomp 2.5 may not know.
_ABSENT = ("io_uring_setup", "openat2", "pidfd_send_signal", 452, 463, 466, 469)
_PLACES_OF_OPEN_FLAGS = {"open": 1, "openat": 2}
_PLACES_OF_SEND_FLAGS = {"sendto": 3, "sendmsg": 2, "sendmmsg": 3}
SOCKET_TYPE_MASK = 0xF

# From linux/seccomp.h.
_RECEIVE, _SEND, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
_REQUEST, _RESPONSE, _NEW_DESCRIPTOR = map(struct.Struct, ("QIIiIQ6Q", "QqiI", "QIIII"))
_CONTINUE, _AS_THE_RESULT = 1, 2
_LONGEST_PATH = 4096


def number_of(call: str) -> int:
    import pyseccomp  # which fails without libseccomp

    return int(pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, call))


@functools.cache
def compiled_filter() -> bytes:
    from pyseccomp import ALLOW, ERRNO, MASKED_EQ, NOTIFY, Arg, SyscallFilter

    rules, refuse = SyscallFilter(ALLOW), ERRNO(errno.EACCES)
    for trapped in _TRAPPED:
        rules.add_rule(NOTIFY, trapped)
    for absent in _ABSENT:
        rules.add_rule(ERRNO(errno.ENOSYS), absent)
    for call, place in _PLACES_OF_OPEN_FLAGS.items():
        for mode in (os.O_RDONLY, os.O_ACCMODE):  # Landlock sees no write in these
            flags = Arg(place, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC)
            rules.add_rule(refuse, call, flags)
    for call, place in _PLACES_OF_SEND_FLAGS.items():  # TCP Fast Open connects as it sends
        fast_open = Arg(place, MASKED_EQ, socket.MSG_FASTOPEN, socket.MSG_FASTOPEN)
        rules.add_rule(ERRNO(errno.EOPNOTSUPP), call, fast_open)
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # such a pair can also send elsewhere
        rules.add_rule(refuse, "socketpair", Arg(1, MASKED_EQ, SOCKET_TYPE_MASK, kind))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


@dataclass(frozen=True)
class Call:
    """A system call whose thread waits for one of the four answers below."""

    listener: int
    id: int
    thread: int
    name: str
    arguments: list[int]

    def integer(self, place: int) -> int:
        """The argument as a C int, whatever the upper half of its register holds."""
        return (self.arguments[place] + 2**31) % 2**32 - 2**31

    def read(self, place: int, size: int) -> bytes:
        with self._memory(os.O_RDONLY) as memory:
            return os.pread(memory, size, self.arguments[place])

    def read_path(self, place: int) -> str:
        return os.fsdecode(self.read(place, _LONGEST_PATH).partition(b"\0")[0])

    def overwrite(self, place: int, data: bytes) -> None:
        with self._memory(os.O_WRONLY) as memory:
            os.pwrite(memory, data, self.arguments[place])

    def descriptor(self, place: int) -> str:
        """The path of the file behind it, or a name such as `socket:[123]`."""
        return os.readlink(f"/proc/{self.thread}/fd/{self.integer(place)}")  # noqa: PTH115

    def proceed(self) -> None:
        fcntl.ioctl(self.listener, _SEND, _RESPONSE.pack(self.id, 0, 0, _CONTINUE))

    def succeed(self) -> None:
        fcntl.ioctl(self.listener, _SEND, _RESPONSE.pack(self.id, 0, 0, 0))

    def fail(self, code: int) -> None:
        fcntl.ioctl(self.listener, _SEND, _RESPONSE.pack(self.id, 0, -code, 0))

    def hand_over(self, descriptor: int, flags: int) -> None:
        request = _NEW_DESCRIPTOR.pack(self.id, _AS_THE_RESULT, descriptor, 0, flags)
        fcntl.ioctl(self.listener, _ADD_DESCRIPTOR, request)

    @contextlib.contextmanager
    def _memory(self, mode: int) -> Iterator[int]:
        memory = os.open(f"/proc/{self.thread}/mem", mode)
        try:
            yield memory
        finally:
            os.close(memory)


def calls_on(listener: int) -> Iterator[Call]:
    """The trapped calls, until the last confined process has gone."""
    names = {number_of(name): name for name in _TRAPPED}
    poll = select.poll()
    poll.register(listener, select.POLLIN)
    while poll.poll()[0][1] & select.POLLIN:
        try:
            request = fcntl.ioctl(listener, _RECEIVE, bytes(_REQUEST.size))
        except (FileNotFoundError, InterruptedError):
            continue  # a signal took the thread out of its call
        identity, thread, _, number, _, _, *arguments = _REQUEST.unpack(request)
        yield Call(listener, identity, thread, names[number], arguments)
