"""The keys of a JSON status URL."""

import re
from typing import Annotated

from pydantic import AfterValidator

from tickbench.base.settings import Settings, matching

_LOCAL_URL = re.compile(r"http://(127\.0\.0\.1|localhost|\[::1\]):(\d{1,5})(/[!-~]*)?", re.I)


def _on_this_machine(url: str) -> str:
    if not (found := _LOCAL_URL.fullmatch(url)) or not 0 < int(found[2]) < 2**16:
        raise ValueError(
            f"should be on loopback, as http://127.0.0.1:8787/ is, but found {url!r:.60}"
        )
    return url


FieldPath = Annotated[str, matching(r"[^.\s]+(\.[^.\s]+)*", "a field such as server.heap_bytes")]


class Status(Settings):
    """Where a server tells its own memory. Nested fields are dotted."""

    url: Annotated[str, AfterValidator(_on_this_machine)]
    """A loopback address, with its port, that answers a GET with JSON."""
    heap: FieldPath | None = None
    """The field with the bytes allocated."""
    capacity: FieldPath | None = None
    """The field with the bytes reserved, such as the size of Wasm memory."""
    ticks: FieldPath | None = None
    """The field with the count of ticks so far."""
