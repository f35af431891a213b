import json

import pytest

from tickbench.kinds.restart import KIND as RESTART
from tickbench.kinds.restart import RestartParams
from tickbench.trials.evidence import Evidence
from tickbench.trials.settings import Checks

SPAWN, STEPPED = [0.5, 64, 0.5], [0.625, 64, 0.625]
AIR, WATER, STONE = 0, 86, 1


@pytest.fixture
def assess(tmp_path):
    def assess(edited=(AIR,), back=(AIR,), left=STEPPED, returned=STEPPED):
        sights = {
            "arrived": (SPAWN, []),
            "leaving": (left, []),
            "edited": (SPAWN, edited),
            "back": (returned, back),
        }
        events = [
            {"event": "inspected", "label": label, "position": position, "states": states}
            for label, (position, states) in sights.items()
        ]
        (tmp_path / "bots.log").write_text("\n".join(map(json.dumps, events)))
        return RESTART.assess(RestartParams(), Evidence(tmp_path, {}, None), Checks())

    return assess


@pytest.mark.parametrize(
    ("evidence", "failed"),
    [
        ({}, set()),
        ({"edited": [WATER, AIR], "back": [WATER, AIR]}, set()),
        ({"returned": [0.625, 64.2, 0.625]}, set()),
        ({"back": [STONE]}, {"block_kept"}),
        ({"back": [None]}, {"block_kept"}),
        ({"returned": SPAWN}, {"position_kept"}),
        ({"returned": [0.625, 70, 0.625]}, {"position_kept"}),
        ({"edited": [STONE]}, {"edit_seen"}),
        ({"edited": [STONE], "back": [STONE]}, {"edit_seen", "block_kept"}),
    ],
)
def test_each_part_is_judged_by_itself(assess, evidence, failed):
    result = assess(**evidence)
    assert not result.problems
    assert {part for part, value in result.figures.items() if not value} == failed
    assert result.figures["parts_held"] == 3 - len(failed)


def test_a_trial_that_could_prove_nothing_is_invalid(assess):
    assert "no ground within reach" in assess(edited=[], back=[]).problems[0]
    assert "undid the player's step" in assess(left=SPAWN, returned=SPAWN).problems[0]


def test_one_loss_is_an_objection_even_if_the_baseline_has_it_too(assess):
    kept, lost = assess().figures, assess(back=[STONE]).figures

    def objection(own, baseline):
        return RESTART.measurement.objection(RestartParams(), own, baseline)

    assert objection([kept, kept], [lost]) is None
    assert objection([kept, lost], [kept]) == "the edited block was not kept in 1 of 2 trials"
    assert "the baseline fails this too" in objection([lost], [lost])
