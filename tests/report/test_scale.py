import contextlib
import cProfile

import pytest

from benchmarks.reports import made_up_run
from tests.derived import (
    write_summary,
)


@pytest.mark.slow
@pytest.mark.parametrize("larger", [(1, 20), (10, 2)], ids=["configs", "experiments"])
def test_ten_times_the_trials_take_no_more_than_ten_times_the_calls(larger, tmp_path, no_charts):
    def calls(name, *size):
        """By function, so that a cheap one cannot grow unseen behind the dear ones."""
        (tmp_path / name).mkdir()
        with contextlib.chdir(tmp_path / name):
            run = made_up_run(*size)
            with cProfile.Profile() as profile:
                write_summary(run.plan)
        return {entry.code: entry.callcount for entry in profile.getstats()}

    few, many = calls("few", 1, 2), calls("many", *larger)
    ours = [code for code in many if "tickbench" in getattr(code, "co_filename", "")]
    assert len(ours) > 100
    grown = {code: many[code] for code in ours if many[code] > 12 * few.get(code, 0) + 1000}
    assert not grown
