"""HTTP with retries, within the other side's rate limit."""

import functools
import math
import sys
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from time import sleep
from typing import TypeVar, cast

import httpx
import tenacity
from pydantic import TypeAdapter, ValidationError

from tickbench.base.errors import UserError
from tickbench.servers.downloads.problems import first_mismatch, shown
from tickbench.servers.downloads.requests import Apis

ATTEMPTS = 5
LONGEST_WAIT_S = 120
SILENCE_S = 30.0

T = TypeVar("T")

# When each host whose allowance is used up takes requests again, on the monotonic clock.
_allowed_again: dict[bytes, float] = {}


class NotFound(UserError):
    """The host has no such file. Callers that know what was looked for give a better message."""


@dataclass(frozen=True)
class Bounds:
    """Limits on a download whose address a stranger chose."""

    may_ask: Callable[[str], bool] = bool
    """Whether an address may be asked. It is called for each redirect too."""
    most_bytes: float = math.inf


UNBOUNDED = Bounds()


class _Transient(Exception):
    def __init__(self, cause: str, asked_wait_s: float | None = None) -> None:
        super().__init__(cause)
        self.asked_wait_s = asked_wait_s


def get_json(url: str, shape: type[T], apis: Apis, *, absent: Collection[int] = (404,)) -> T:
    return parse(get(url, apis, httpx.Response.read, absent=absent), shape, url)


def parse(body: bytes, shape: type[T], url: str) -> T:
    try:
        return TypeAdapter(shape).validate_json(body)
    except ValidationError as error:
        raise unexpected_reply(shown(url), first_mismatch(error)) from None


def unexpected_reply(source: str, mismatch: str) -> UserError:
    return UserError(
        f"Unexpected reply from {source}: {mismatch}. The API may have changed. A jar of your "
        "own, or an address with a checksum, needs no API."
    )


def get(
    url: str,
    apis: Apis,
    read: Callable[[httpx.Response], T],
    *,
    absent: Collection[int] = (404,),
    bounds: Bounds = UNBOUNDED,
) -> T:
    """Gets an address, with retries. `read` consumes the body, afresh at each attempt."""

    def seconds_to_wait(state: tenacity.RetryCallState) -> float:
        failure = cast(_Transient, state.outcome and state.outcome.exception())
        problem = f"Could not get {shown(url)}: {failure}."
        if state.attempt_number == ATTEMPTS:
            raise UserError(f"{problem} Gave up after {ATTEMPTS} attempts.")
        asked = failure.asked_wait_s
        return _announced(tenacity.wait_exponential()(state) if asked is None else asked, problem)

    is_transient = tenacity.retry_if_exception_type(_Transient)
    retrying = tenacity.Retrying(sleep, wait=seconds_to_wait, retry=is_transient)
    return cast(T, retrying(_get_once, url, apis, read, absent, bounds))


def _get_once(
    url: str,
    apis: Apis,
    read: Callable[[httpx.Response], T],
    absent: Collection[int],
    bounds: Bounds,
) -> T:
    headers = {"User-Agent": f"tickbench/{version('tickbench')} ({apis.contact})"}
    response = None
    try:
        if (left := _allowed_again.pop(httpx.URL(url).netloc, 0) - time.monotonic()) > 0:
            sleep(_announced(left, f"The rate limit for {shown(url)} is used up."))
        with _client().stream(
            "GET", url, headers=headers, timeout=SILENCE_S, extensions={"bounds": bounds}
        ) as response:
            _check_status(response, url, absent)
            if reset := _allowance_reset_s(response):
                _allowed_again[response.url.netloc] = time.monotonic() + reset
            return read(response)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        raise _Transient(f"the host cannot be reached ({error})") from None
    except httpx.TimeoutException:
        raise _Transient(f"the host sent nothing for {SILENCE_S:g} s") from None
    except (httpx.NetworkError, httpx.RemoteProtocolError) as error:
        if response is None:
            raise _Transient(f"the connection broke before a reply ({error})") from None
        size = response.headers.get("Content-Length", "an unknown number of")
        raise _Transient(
            f"the download was cut after {response.num_bytes_downloaded} of {size} bytes"
        ) from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise UserError(f"Could not get {shown(url)}: {error}") from None


@functools.cache
def _client() -> httpx.Client:
    return httpx.Client(follow_redirects=True, event_hooks={"request": [_check_bounds]})


def _check_bounds(request: httpx.Request) -> None:
    """Refuses an address outside the bounds. httpx calls this before each request and redirect."""
    if not request.extensions["bounds"].may_ask(url := str(request.url)):
        raise UserError(f"A download led to {shown(url)}, which it may not ask.")


def _check_status(response: httpx.Response, url: str, absent: Collection[int]) -> None:
    if response.is_success:
        return
    code = response.status_code
    answer = f"the host answered {code} {httpx.codes.get_reason_phrase(code)}".rstrip()
    if code in (408, 429) or response.is_server_error:
        raise _Transient(answer, _asked_wait_s(response))
    problem = f"Could not get {shown(url)}: {answer}."
    if code in absent:
        raise NotFound(problem)
    if body := next(response.iter_text(200), "").strip():
        problem += f" It said {body!r}."
    if code == 403:
        problem += " Some APIs want a web or email address in the setting `contact`."
    raise UserError(problem)


def _asked_wait_s(response: httpx.Response) -> float | None:
    asked = response.headers.get("Retry-After", "")
    if asked.isdecimal():
        return float(asked)
    if date := parsedate_tz(asked):
        return max(0, mktime_tz(date) - time.time())
    return _allowance_reset_s(response)


def _allowance_reset_s(response: httpx.Response) -> float | None:
    """The seconds until Modrinth's rate limit resets, or None while requests remain."""
    reset = response.headers.get("X-Ratelimit-Reset", "")
    if response.headers.get("X-Ratelimit-Remaining") != "0" or not reset.isdecimal():
        return None
    # Others use the same header for a Unix time. A second is added as both are rounded down.
    seconds = float(reset)
    return (seconds if seconds < 1e9 else max(0, seconds - time.time())) + 1


def _announced(seconds: float, problem: str) -> float:
    if seconds > LONGEST_WAIT_S:
        raise UserError(
            f"{problem} The host asks for a wait of {seconds:.0f} s, and tickbench waits at most "
            f"{LONGEST_WAIT_S} s. Run again later."
        )
    print(f"{problem} Waiting {seconds:.0f} s.", file=sys.stderr)
    return seconds
