import random

from tickbench.analysis.gate import shifts_between


def trials(chance, **planted):
    """Five profiles of 50 frames, each of which takes about 1 ms."""
    frames = [f"f{number}" for number in range(50)]
    return [{f: chance.gauss(1 + planted.get(f, 0), 0.05) for f in frames} for _ in range(5)]


def test_only_frames_that_moved_beyond_their_noise_are_listed_largest_first():
    chance = random.Random(1)
    shifts = shifts_between(trials(chance), trials(chance, f3=0.4, f7=-0.6))
    assert [each.frame for each in shifts] == ["f7", "f3"]
    assert not shifts_between(trials(chance)[:1], trials(chance, f3=9))


def test_equal_servers_seldom_have_a_frame_listed():
    chance = random.Random(2)
    assert sum(bool(shifts_between(trials(chance), trials(chance))) for _ in range(100)) <= 10
