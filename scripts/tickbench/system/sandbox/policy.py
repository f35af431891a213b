"""What a sandbox lets its program do."""

import contextlib
import ipaddress
from dataclasses import dataclass
from pathlib import Path

Endpoint = tuple[str, int]


@dataclass(frozen=True)
class Policy:
    write: tuple[Path, ...]
    """Existing folders, with their links resolved."""
    ports: tuple[int, ...] = ()
    """The ports that the program gets as it asks. In place of any other it gets a free one."""
    connect: tuple[Endpoint, ...] = ()

    def may_write(self, path: Path | str) -> bool:
        return any(Path(path).is_relative_to(folder) for folder in self.write)


def is_ip_address(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return bool(ipaddress.ip_address(host))
    return False
