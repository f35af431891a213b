"""A real sshd on loopback, behind a relay that can be cut. It lets in one key of its own."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import threading
from pathlib import Path

import pytest

HOST = "bots-far-away"


class Sshd(contextlib.ExitStack):
    """Each connection gets an sshd of its own, as under inetd, so only the relay listens."""

    def __init__(self, folder):
        super().__init__()
        self._program = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
        if not self._program or not shutil.which("ssh"):
            pytest.skip("OpenSSH's server and client are not installed")
        if os.getuid() == 0:  # its service would make this
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
        self.folder, self.far_tmp = folder, folder / "far-tmp"
        self.far_tmp.mkdir(parents=True)
        self.daemons, self._sockets, self._is_silent = [], [], False
        for key in ("host", "user"):
            subprocess.run(
                ["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / key], check=True
            )
        self._listener = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        (folder / "known").write_text(f"{HOST} {(folder / 'host.pub').read_text()}")
        (folder / "sshd_config").write_text(
            f'HostKey "{folder}/host"\nAuthorizedKeysFile "{folder}/user.pub"\nStrictModes no\n'
            f'PasswordAuthentication no\nUsePAM yes\nSetEnv "TMPDIR={self.far_tmp}"\n'
        )
        self.config = folder / "ssh_config"
        self.config.write_text(
            f"Host {HOST}\n HostName 127.0.0.1\n Port {self._listener.getsockname()[1]}\n"
            f' User {getpass.getuser()}\n IdentityFile "{folder}/user"\n IdentitiesOnly yes\n'
            f' HostKeyAlias {HOST}\n UserKnownHostsFile "{folder}/known"\n'
        )
        self.callback(self._end)
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        for each in self._sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def fall_silent(self):
        """As when a cable is pulled: nothing arrives, and nothing is closed."""
        self._is_silent = True

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                far, its_own = socket.socketpair()
                command = [self._program, "-i", "-f", self.folder / "sshd_config"]
                with its_own:
                    log = ["-E", self.folder / "sshd.log"]
                    self.daemons.append(
                        subprocess.Popen(command + log, stdin=its_own, stdout=its_own)
                    )
                self._sockets += [near, far]
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self._relay, args=pair, daemon=True).start()

    def _relay(self, source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(2**16):
                if not self._is_silent:
                    target.sendall(data)
            if not self._is_silent:
                target.shutdown(socket.SHUT_WR)

    def _end(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self.cut()
        for daemon in self.daemons:
            daemon.kill()
            daemon.wait()
        for each in self._sockets:
            each.close()
