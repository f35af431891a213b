import sys

import pytest

from tests.quick_project import experiment
from tests.workflow.sequences import Sequence

pytestmark = pytest.mark.slow


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_exit_code_0_means_that_all_is_this_configs(tmp_path):
    sequence = Sequence(tmp_path, seed=1)
    sequence.play()
    assert sequence.runs > 5


def test_a_search_runs_in_a_folder_that_has_a_summary(quick_project):
    quick_project.configure(experiment("e"))
    quick_project.run()
    quick_project.configure(experiment("more", 2, "SEARCH"))
    listed = quick_project.run("-n")
    assert "wildcards: trial=more/s/default/r1-" in listed
    assert "Pending: 1 trial. A search may add more trials to these: more." in listed
    quick_project.run()
    assert "Sizes: 2 2." in quick_project.summary
    assert "## e" not in quick_project.summary
