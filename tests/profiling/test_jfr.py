import random
from pathlib import Path

import pytest

from tests.profiling.game import compile_game, record
from tests.profiling.profiles import figures
from tickbench.base.errors import UserError
from tickbench.profiling.jfr import check_whole
from tickbench.servers.jfr_reader import fold

pytestmark = pytest.mark.slow
PERCENTAGES = {
    "entities: AI (brain) / POI search": 34,
    "entities: AI (brain) / sensors": 12,
    "entities: AI (brain)": 20,
    "entities: other": 11,
    "entities: pushing": 7,
    "entities: pathfinding": 6,
    "random ticks, weather, spawning": 5,
    "unclassified": 5,
}


@pytest.fixture(scope="module")
def game(installed, tmp_path_factory):
    installed("jfr-reader")
    return compile_game(tmp_path_factory.mktemp("game"), PERCENTAGES)


@pytest.fixture(scope="module")
def shallow(game):
    """With the JVM's default depth."""
    return record(game, game / "shallow é.jfr", 100, ["Server thread", 'a\t"b"\n'], depth=64)


def test_the_counts_of_a_real_recording(shared, installed):
    installed("jfr-reader")
    file = shared / "profiles/integrated-server-1.7.10.jfr"
    whole = figures(file, "vanilla", "--threads", ".*")
    assert (whole["samples"], whole["truncated"], whole["threads"]["main"]) == (6688, 1, 2800)
    found = figures(file, "Paper", "--frame=MinecraftServer.tick", "--frame=World.updateEntities")
    assert found["samples"] == sum(found["categories"].values()) == 3808
    assert found["named_frames"] == {"MinecraftServer.tick": 3781, "World.updateEntities": 2220}
    assert found["hottest_methods"]["net.minecraft.util.AxisAlignedBB.intersectsWith"] == 899
    assert found["gc_pauses"] == 27
    assert "No rule fits" in found["warnings"][0]


def test_known_shares_are_found_within_three_points(game):
    threads = [f"Folia Region Scheduler Thread #{number}" for number in range(2)]
    found = figures(record(game, game / "known.jfr", 5000, threads), "folia")
    shares = {name: 100 * count / found["samples"] for name, count in found["categories"].items()}
    # A few samples fall in the callers, which belong to other kinds.
    assert shares == pytest.approx(dict.fromkeys(shares, 0) | PERCENTAGES, abs=3)
    assert found["amdahl_bound"] == pytest.approx(100 / 66, abs=0.07)
    assert (set(found["threads"]), found["truncated"]) == (set(threads), 0)
    assert found["gc_pause_ms"] > 0


def test_truncated_stacks_are_counted_and_warned_of(shallow):
    found = figures(shallow, "paper")
    assert found["truncated_share"] > 0.8
    assert "stackdepth" in " ".join(found["warnings"])


def test_other_threads_are_listed(shallow):
    with pytest.raises(UserError, match="no samples on the tick threads") as refusal:
        figures(shallow, "folia")
    assert "'Server thread'" in str(refusal.value)
    assert "'a \"b\" '" in str(refusal.value)


def test_only_samples_within_the_window_count(shallow):
    header = shallow.read_bytes()[:48]
    start, length = (int.from_bytes(header[at : at + 8]) / 1e9 for at in (32, 40))
    middle = start + length * 0.7
    early, late, whole = (
        fold(shallow, window, None).recording.samples_by_thread().total()
        for window in ((0, middle), (middle, 1e12), (0, 1e12))
    )
    assert min(early, late) > 0
    assert early + late == whole
    with pytest.raises(UserError, match="holds no samples"):
        fold(shallow, (0, start - 60), None).recording.on_threads(None, "it")


def test_a_recording_cut_anywhere_is_refused(shallow):
    content, cut = shallow.read_bytes(), Path("cut.jfr")
    lengths = random.Random(1).sample(range(1, len(content)), 50)
    for length in [1, 4, 67, 68, len(content) - 1, *lengths]:
        cut.write_bytes(content + content[:length] if length % 2 else content[:length])
        with pytest.raises(UserError, match="cut short"):
            check_whole(cut)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: b"", "is empty"),
        (lambda content: b"PK\3\4" + content, "is not a JFR recording"),
        (lambda content: content[:64] + b"\xff" + content[65:], "still writing"),
        (lambda content: content[:8] + bytes(8) + content[16:], "is damaged"),
        (lambda content: content[:68] + bytes(len(content) - 68), "is damaged. The JDK's reader"),
    ],
)
def test_bad_recordings(shallow, change, message):
    Path("bad.jfr").write_bytes(change(shallow.read_bytes()))
    with pytest.raises(UserError, match=f"bad.jfr.* {message}"):
        figures("bad.jfr", "paper")
