"""The command, on V8's profiles, which need no other program to read."""

import json
from pathlib import Path

import pytest

from tests.profiling.profiles import figures, printed, v8_profile
from tickbench.base.errors import UserError
from tickbench.profiling.v8 import read_v8

MOVE = ["file:///my%20cache/node_modules/flying-squid/src/lib/plugins/updatePositions.js "]
SEND = [*MOVE, "file:///c/node_modules/minecraft-protocol/src/client.js write", "writeBuffer"]
COLLECT = ["(garbage collector)"]
PROFILE = v8_profile((MOVE, 20), (COLLECT, 3), (SEND, 60), (COLLECT, 5), (["(idle)"], 100))


@pytest.fixture
def file():
    Path("my run.cpuprofile").write_text(PROFILE, encoding="utf-8-sig")
    return "my run.cpuprofile"


def test_figures(file):
    found = figures(file, "flying-squid", "--frame", "client.js:write", "--frame", "Misspelt")
    assert found["categories"] == {"idle": 100, "network": 60, "entities: movement/collision": 20}
    assert found["amdahl_bound"] == found["amdahl_bound_mobs"] == 80 / 60
    assert found["hottest_methods"] == {
        "writeBuffer": 60,
        "flying-squid/src/lib/plugins/updatePositions.js:line 7": 20,
    }
    assert found["named_frames"] == {"client.js:write": 60, "Misspelt": 0}
    assert (found["gc_pauses"], found["gc_pause_ms"], found["gc_pause_max_ms"]) == (2, 8, 5)


def test_own_rules_a_baseline_and_a_flame_graph(file):
    Path("before.cpuprofile").write_text(v8_profile((MOVE, 10), (SEND, 90)))
    Path("my.yaml").write_text("profiling: {rules: [{kind: sockets, frames: [writeBuffer]}]}")
    options = ["--configfile=my.yaml", "--baseline=before.cpuprofile", "--flame-graph=my.svg"]
    assert "75.0%        60  sockets (-15.0 points)" in printed(file, "flying-squid", *options)
    assert figures(file, "flying-squid", *options)["shift"]["sockets"] == pytest.approx(-0.15)
    assert "writeBuffer: 60 samples, 75.0%" in Path("my.svg").read_text(encoding="utf-8")


def test_only_samples_within_the_window_count(file):
    recording = read_v8(Path(file), (100.0105, 100.0305))
    assert [stack.samples for stack in recording.stacks] == [10, 7]
    assert recording.gc_pauses_ms == [3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (PROFILE[:-20], "is cut short"),
        ("FLR\0", "is not a V8 profile"),
        ("[]", "is not a V8 profile"),
        (json.dumps(json.loads(PROFILE) | {"samples": [99]}), "is damaged"),
        (v8_profile(), "holds no samples"),
    ],
    ids=lambda value: value[:20].replace("\0", ""),
)
def test_bad_profiles(content, message):
    Path("bad").write_text(content)
    with pytest.raises(UserError, match=f"bad {message}"):
        printed("bad", "flying-squid")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["papr"], "Did you mean 'paper'"),
        (["paper"], "is not a JFR recording"),
        (["flying-squid", "--threads", "("], "not a regular expression"),
        (["flying-squid", "--frame", "*"], "--frame: .* a frame's name"),
        (["flying-squid", "--baseline", "."], "There is no file"),
        (["flying-squid", "--flame-graph", "my run.cpuprofile"], "does not end in .svg"),
    ],
)
def test_bad_options(file, arguments, message):
    with pytest.raises(UserError, match=message):
        printed(file, *arguments)
