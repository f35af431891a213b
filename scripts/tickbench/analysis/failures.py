"""When a run gives up on a server. The next run tries again."""

import re
from collections import Counter
from collections.abc import Sequence

MAX_SAME_FAILURES = 3


def repeated_failure(server: str, failures: Sequence[str]) -> str | None:
    # Ports, counts and times differ between otherwise equal messages.
    alike = Counter(re.sub(r"\d+", "", failure) for failure in failures)
    for failure in failures:
        if alike[re.sub(r"\d+", "", failure)] >= MAX_SAME_FAILURES:
            return f"{server} failed {MAX_SAME_FAILURES} times in the same way ({failure})"
    return None
