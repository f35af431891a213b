"""What the Minestom host's mobs do, watched through selectors."""

import itertools

import pytest

from tests.hosts.test_minestom_process import Host

pytestmark = pytest.mark.slow

FARMER = 'nbt={VillagerData:{profession:"minecraft:farmer"}}'
PEN_PLACES = itertools.count(3200, 320)


@pytest.fixture(scope="module")
def running_host(java, minestom_jar, tmp_path_factory):
    with Host(java, minestom_jar, tmp_path_factory.mktemp("mobs")) as host:
        yield host.ready()


@pytest.fixture
def host(running_host):
    running_host.run("kill @e", "gamerule max_entity_cramming 0")
    return running_host


def build_pen(host, width, depth):
    """Returns the x of a new pen's first inner block. Its z is -4, so that it spans chunks."""
    x = next(PEN_PLACES) - 4
    host.run(
        f"forceload add {x - 1} -5 {x + width} {depth - 4}",
        f"fill {x - 1} 200 -5 {x + width} 206 {depth - 4} stone hollow",
    )
    return x


def test_a_villager_walks_round_a_wall_to_its_job_and_loses_it_with_the_block(host):
    x = build_pen(host, 24, 12)
    host.run(f"fill {x + 12} 201 -4 {x + 12} 205 5 stone", f"summon villager {x} 201 -4")
    assert not host.happens_within(100, lambda: host.count(FARMER) > 0)

    host.run(f"setblock {x + 23} 201 -4 composter")
    assert host.happens_within(800, lambda: host.count(FARMER) == 1)
    assert host.count(f"x={x + 13},y=201,z=-4,dx=11,dz=11") == 1

    host.run(f"setblock {x + 23} 201 -4 composter[level=2]")
    assert not host.happens_within(20, lambda: host.count(FARMER) == 0)
    host.run(f"setblock {x + 23} 201 -4 air")
    assert host.count(FARMER) == 0


def test_a_workstation_serves_one_villager_and_is_freed_by_its_death(host):
    x = build_pen(host, 8, 8)
    host.run(f"setblock {x} 201 -4 composter", f"summon cow {x + 1} 201 -4")
    host.run(*(f"summon villager {x + 2 + i} 201 0" for i in range(5)))
    for _ in range(2):
        assert host.happens_within(600, lambda: host.count(FARMER) > 0)
        assert not host.happens_within(150, lambda: host.count(FARMER) != 1)
        assert host.run(f"kill @e[{FARMER}]") == ["Killed Villager"]


def test_a_workstation_out_of_reach_is_left_to_a_villager_who_can_reach_it(host):
    x = build_pen(host, 12, 4)
    host.run(
        f"fill {x + 4} 201 -4 {x + 4} 205 -1 stone",
        f"setblock {x + 10} 201 -4 composter",
        f"summon villager {x} 201 -4",
    )
    assert not host.happens_within(150, lambda: host.count(FARMER) > 0)
    host.run(f"summon villager {x + 6} 201 -2")
    assert host.happens_within(300, lambda: host.count(FARMER) == 1)


def test_mobs_stroll_only_in_simulated_chunks(host):
    host.run("fill -16 200 -16 15 204 15 stone hollow", "summon cow 0 201 0")
    at_start = "x=0.5,y=201,z=0.5,distance=..2"
    assert not host.happens_within(400, lambda: host.count(at_start) == 0)
    host.run("forceload add -16 -16 15 15")
    assert host.happens_within(2000, lambda: host.count(at_start) == 0)


def test_touching_mobs_push_each_other_apart_across_a_chunk_border(host):
    # They fall: with no floor to stroll on, only a push moves them sideways.
    border = next(PEN_PLACES)
    host.run(
        f"summon villager {border - 0.1} 5000 0",
        f"summon villager {border + 0.1} 5000 0",
        f"summon villager {border - 0.1} 5000 4",
        f"forceload add {border - 16} 0 {border} 0",
    )
    host.wait_ticks(10)
    assert host.count(f"x={border - 16},y=300,z=0,dx=14,dy=5000") == 1
    assert host.count(f"x={border + 1},y=300,z=0,dx=14,dy=5000") == 1
    assert host.count(f"x={border - 0.1},y=300,z=4,dx=0,dy=5000") == 1


def test_cramming_kills_unless_it_is_off(host):
    x = build_pen(host, 1, 1)
    host.run(*[f"summon villager {x} 201 -4"] * 40)
    assert not host.happens_within(100, lambda: host.count("type=villager") < 40)
    host.run("gamerule max_entity_cramming 24")
    assert host.happens_within(200, lambda: host.count("type=villager") <= 24)
    assert not host.happens_within(100, lambda: host.count("type=villager") == 0)


def test_a_crush_pushes_nobody_through_the_walls(host):
    x = build_pen(host, 8, 8)
    host.run(*(f"summon villager {x + i % 3} 201 {i // 3 % 3 - 4}" for i in range(1000)))
    host.wait_ticks(300)
    assert host.count(f"x={x},y=201,z=-4,dx=7,dy=0,dz=7") == 1000
    assert host.count(f"x={x + 7},y=201,z=-4,dx=0,dy=0,dz=7") > 0


def crowd_by_age(host):
    """Maps ticks since a crowd woke to head counts in strips of its pen."""
    clock = "time query gametime"
    strips = [f"execute if entity @e[x={x},y=201,z=-8,dz=15]" for x in range(-8, 8)]
    host.run("fill -9 200 -9 8 205 8 stone hollow", "setblock 0 201 0 composter")
    host.run(*(f"summon villager {i % 15 - 7} 201 {i // 15 - 7}" for i in range(150)))
    before, _, after = host.run(clock, "forceload add -9 -9 8 8", clock)
    if before != after:
        return None
    woke = int(before.split()[4])
    samples = {}
    while host.game_time() < woke + 300:
        for _ in range(10):
            before, *counts, after = host.run(clock, *strips, clock)
            if before == after:
                samples[int(before.split()[4]) - woke] = counts
    return samples


def test_the_thread_count_does_not_change_what_mobs_do(java, minestom_jar, tmp_path):
    def observe(threads):
        # A run is of no use in the rare case that a tick fell between the waking and the clock.
        for _ in range(3):
            with Host(java, minestom_jar, tmp_path, threads=threads, level_seed=7) as host:
                if samples := crowd_by_age(host.ready()):
                    return samples
        raise AssertionError("The tick on which the crowd woke was never seen")

    one, three = observe(1), observe(3)
    ages = sorted(one.keys() & three.keys())
    assert ages[-1] > 200
    assert one[ages[0]] != one[ages[-1]]
    assert [one[age] for age in ages] == [three[age] for age in ages]
