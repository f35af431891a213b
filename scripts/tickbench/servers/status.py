"""Reading a server's JSON status URL."""

import json
import sys
from dataclasses import dataclass
from typing import Any, Self

from tickbench.base.errors import AttemptFailed, suggest

_MAX_BYTES = 2**20
_TIMEOUT_SECONDS = 5


@dataclass(frozen=True)
class Reading:
    url: str
    content: Any

    def value(self, field: str) -> Any:
        """The value of a dotted field.
        A null on the way gives None: the server has no value yet."""
        value, passed = self.content, ""
        for key in field.split("."):
            if value is None:
                break
            known = value if isinstance(value, dict) else {}
            if key not in known:
                hint = suggest(passed + key, [passed + each for each in known])
                raise AttemptFailed(f"the status at {self.url} has no field '{field}'. {hint:.300}")
            value, passed = known[key], f"{passed}{key}."
        return value

    def number(self, field: str) -> float | None:
        if (value := self.value(field)) is None:
            return None
        if type(value) not in (int, float) or not 0 <= value <= sys.maxsize:
            raise AttemptFailed(
                f"'{field}' of the status at {self.url} should be a count, "
                f"but is {json.dumps(value):.60}"
            )
        return float(value)


class StatusPage:
    def __init__(self, url: str) -> None:
        import httpx  # slow to load

        self._url = url
        # It is plain HTTP on loopback: no proxy applies, and no certificates need loading.
        self._client = httpx.Client(timeout=_TIMEOUT_SECONDS, trust_env=False, verify=False)

    def read(self) -> Reading | None:
        """Reads the status.
        Returns None if the server does not answer or errs, as a busy one may."""
        import httpx

        body = bytearray()
        try:
            with self._client.stream("GET", self._url) as response:
                if response.is_server_error:
                    return None
                if not response.is_success:
                    raise self._failure(f"answers with HTTP {response.status_code}")
                for part in response.iter_bytes():
                    body += part
                    if len(body) > _MAX_BYTES:
                        raise self._failure("is larger than the limit of 1 MiB")
        except httpx.RequestError:
            return None
        try:
            return Reading(self._url, json.loads(body))
        except (ValueError, RecursionError):
            raise self._failure(f"is not JSON: {body.decode(errors='replace')!r:.60}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def _failure(self, what: str) -> AttemptFailed:
        return AttemptFailed(f"the status at {self._url} {what}")
