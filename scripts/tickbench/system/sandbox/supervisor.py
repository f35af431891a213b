"""Answers the trapped calls of one confined program and its children, and notes each refusal.

It stops programs that do what their settings say. It is no defence against one that is written to
escape, which could change a call's arguments after they have been checked.
"""

import contextlib
import errno
import os
import re
import socket
import struct
from pathlib import Path

import psutil

from tickbench.base.words import printable
from tickbench.system.sandbox.network import Network, endpoint_in, family_of, with_endpoint
from tickbench.system.sandbox.policy import Policy
from tickbench.system.sandbox.seccomp import FILE_CALLS, RENAMES, SOCKET_TYPE_MASK, Call, calls_on

_INTERNET = (socket.AF_INET, socket.AF_INET6)
_WORKING_FOLDER = -100  # AT_FDCWD
_LONGEST_ADDRESS = 128
_MOST_NOTES = 200
# For jcmd, a JVM makes this socket in /tmp whatever its settings say, and then drops the suffix.
_ATTACH_SOCKET = re.compile(r"/tmp/\.java_pid(\d+)\.tmp")
# libc asks these for users and hosts whenever it can, and reads the files in /etc otherwise.
_NOT_WORTH_A_NOTE = re.compile(r"connect .*/(nscd|systemd/userdb|sss/pipes)/.*")


class Refused(Exception):
    """The sandbox refused a call. The text says which."""


class Supervisor:
    def __init__(self, policy: Policy, root: int, notes: Path) -> None:
        self._policy, self._root, self._notes = policy, root, notes
        self._network = Network(policy)
        self._noted: set[str] = set()
        self._bound_sockets: set[str] = set()
        self._unix_names: set[str] = set()
        self._attach_sockets: set[str] = set()

    def serve(self, listener: int) -> None:
        """Answers trapped calls. Once the listener is closed, every trapped call fails."""
        try:
            for call in calls_on(listener):
                with contextlib.suppress(FileNotFoundError):  # the caller has been killed
                    self._answer(call)
        finally:
            os.close(listener)
            for path in self._attach_sockets:
                Path(path).unlink(missing_ok=True)

    def _answer(self, call: Call) -> None:
        try:
            if call.name in FILE_CALLS:
                self._change_file(call)
            elif call.name in RENAMES:
                self._rename(call)
            elif call.name == "socket":
                self._socket(call)
            elif call.name == "listen":
                self._listen(call)
            elif call.name in ("bind", "connect"):
                self._bind_or_connect(call)
            else:
                self._signal(call)
        except Refused as refusal:
            self._note(str(refusal))
            call.fail(errno.EACCES)
        except OSError as error:
            call.fail(error.errno or errno.EACCES)
        except (ValueError, OverflowError, struct.error):
            call.fail(errno.EINVAL)

    def _note(self, refusal: str) -> None:
        is_new = refusal not in self._noted and not _NOT_WORTH_A_NOTE.fullmatch(refusal)
        if is_new and len(self._noted) < _MOST_NOTES:
            self._noted.add(refusal)
            with contextlib.suppress(OSError), self._notes.open("ab") as notes:
                notes.write(f"{printable(refusal)}\n".encode(errors="replace"))

    def _socket(self, call: Call) -> None:
        family, flags, protocol = map(call.integer, range(3))
        kind = flags & SOCKET_TYPE_MASK
        is_tcp_or_udp = family in _INTERNET and protocol in (0, socket.IPPROTO_TCP, socket.SOL_UDP)
        if kind == socket.SOCK_DGRAM and (is_tcp_or_udp or family == socket.AF_UNIX):
            _hand_over_mute_socket(call, family, flags)
        elif (
            (is_tcp_or_udp and kind == socket.SOCK_STREAM)
            or (family == socket.AF_UNIX and kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET))
            or (family, protocol) == (socket.AF_NETLINK, socket.NETLINK_ROUTE)  # lists interfaces
        ):
            call.proceed()
        else:
            call.fail(errno.EAFNOSUPPORT)

    def _bind_or_connect(self, call: Call) -> None:
        address = call.read(1, min(call.integer(2), _LONGEST_ADDRESS))
        is_bind, family = call.name == "bind", family_of(address)
        if family in _INTERNET:
            asked = endpoint_in(address)
            given = (self._network.to_bind if is_bind else self._network.to_connect)(*asked)
            if not given:
                host, port = asked
                raise Refused(f"connect {f'[{host}]' if ':' in host else host}:{port}")
            if (changed := with_endpoint(address, given)) != address:
                call.overwrite(1, changed)
        elif family == socket.AF_UNIX:
            self._check_unix_name(call, os.fsdecode(address[2:]))
        elif family == socket.AF_UNSPEC and is_bind:  # which IPv4 would take for 0.0.0.0
            raise ValueError
        if is_bind:
            self._bound_sockets.add(call.descriptor(0))
        call.proceed()

    def _check_unix_name(self, call: Call, name: str) -> None:
        if path := name.partition("\0")[0]:
            if call.name == "bind" and _is_its_attach_socket(call, path):
                self._attach_sockets.add(path)
            real = os.path.realpath(_whole_path(call, None, path))
            if real not in self._attach_sockets and not self._policy.may_write(real):
                raise Refused(f"{call.name} {real}")
        elif call.name == "bind":
            self._unix_names.add(name)
        elif name not in self._unix_names:
            raise Refused(f"connect @{name.strip(chr(0))}")

    def _listen(self, call: Call) -> None:
        if call.descriptor(0) not in self._bound_sockets:  # it would be bound to every address
            raise Refused("listen without an address")
        call.proceed()

    def _change_file(self, call: Call) -> None:
        folder, place = FILE_CALLS[call.name]
        name = call.read_path(place) if place is not None and call.arguments[place] else ""
        path = _whole_path(call, folder, name)
        touched = [os.path.realpath(path)]
        if not path.is_relative_to("/proc") or path.parent.name not in ("fd", str(call.thread)):
            # Some of these calls change a link itself, and not what it leads to.
            touched.append(os.path.normpath(Path(os.path.realpath(path.parent), path.name)))
        for each in touched:
            is_no_file = each.startswith((f"/proc/{call.thread}/fd/", "/memfd:"))  # a pipe, say
            if not (is_no_file or each in self._attach_sockets or self._policy.may_write(each)):
                raise Refused(f"write {each}")
        call.proceed()

    def _rename(self, call: Call) -> None:
        """Renames the socket for jcmd, and leaves every other rename to Landlock."""
        is_due = any(each.endswith(".tmp") for each in self._attach_sockets)
        if is_due and (path := call.read_path(RENAMES[call.name])) in self._attach_sockets:
            self._attach_sockets.add(str(Path(path).replace(path.removesuffix(".tmp"))))
            self._attach_sockets.remove(path)
            call.succeed()
        else:
            call.proceed()

    def _signal(self, call: Call) -> None:
        """Judges a signal.
        A negative target is a process group, 0 the caller's own, and -1 everyone."""
        target, signal = call.integer(0), call.integer(1)
        if target and signal and (target == -1 or not self._is_confined(abs(target))):
            raise Refused(f"signal {target}")
        call.proceed()

    def _is_confined(self, pid: int) -> bool:
        try:
            family = [pid, *(parent.pid for parent in psutil.Process(pid).parents())]
        except psutil.Error:
            raise OSError(errno.ESRCH, os.strerror(errno.ESRCH)) from None
        return self._root in family or os.getsid(pid) == self._root


def _hand_over_mute_socket(call: Call, family: int, flags: int) -> None:
    """Gives the program a socket that is shut for sending, so that no datagram needs a check."""
    with socket.socket(family, socket.SOCK_DGRAM) as mute:
        if family in _INTERNET:
            mute.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
        with contextlib.suppress(OSError):  # Linux shuts it, and then says that it is unconnected
            mute.shutdown(socket.SHUT_WR)
        mute.setblocking(not flags & socket.SOCK_NONBLOCK)
        call.hand_over(mute.fileno(), flags & socket.SOCK_CLOEXEC)


def _is_its_attach_socket(call: Call, path: str) -> bool:
    found = _ATTACH_SOCKET.fullmatch(path)
    return bool(found and Path(f"/proc/{found[1]}/task/{call.thread}").exists())


def _whole_path(call: Call, place_of_folder: int | None, name: str) -> Path:
    """A path by which this process finds what the caller means."""
    own = f"/proc/{call.thread}"
    folder = _WORKING_FOLDER if place_of_folder is None else call.integer(place_of_folder)
    name = re.sub(r"^/proc/(thread-)?self(?=/)|^/dev(?=/fd/)", own, name)
    return Path(own, "cwd" if folder == _WORKING_FOLDER else f"fd/{folder}", name)
