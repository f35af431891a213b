import pytest

from tests.derived import table
from tests.kinds.made_up import config, summary_after
from tickbench.base.document import as_it_looks
from tickbench.base.errors import UserError
from tickbench.base.settings_files import flattened, read_settings
from tickbench.kinds.tune.choices import TuneParams

MINE = {"type": "minestom", "heap": "1G", "jvm": ["-XX:MaxGCPauseMillis=200", "-Da=true"]}
CHOICES = {"heap": ["keep", "2G"], "jvm": ["Keep", "-XX:+UseZGC", "-XX:+UseParallelGC"]}


def test_the_winner_is_confirmed_afresh_and_can_be_pasted(plan_of, no_charts):
    def tick(server):
        return 8 if "-XX:+UseZGC" in server.settings.jvm and server.settings.heap == "2G" else 10

    summary = summary_after(plan_of(config("tune", MINE, choices=CHOICES)), tick)
    best, *others = table("tune")
    assert (best["recommended"], best["changes_the_game"]) == ("true", "false")
    assert float(best["ci_low"]) < 0.8 < float(best["ci_high"]) < 1
    assert sorted(row["race_rounds"] for row in others) == ["1", "1", "1", "2"]
    assert len(table("trials")) == 2 * (7 + int(best["fresh_rounds"]))
    assert "Start it with `-Xms2G -Xmx2G -Da=true -XX:+UseZGC`" in summary


def test_one_that_won_by_luck_is_not_advised(plan_of, no_charts):
    lucky = iter([7, 7])

    def tick(server):
        return next(lucky, 10) if "-XX:+UseZGC" in server.settings.jvm else 10

    summary = summary_after(plan_of(config("tune", MINE, choices={"jvm": CHOICES["jvm"]})), tick)
    best, _ = table("tune")
    assert float(best["race_ratio"]) < 0.75
    assert (best["recommended"], best["verdict"]) == ("false", "same")
    assert "**Nothing beat what you have.**" in summary
    assert "Start it with" not in summary


def test_a_change_to_the_game_is_marked_and_a_failure_drops_out(plan_of, no_charts):
    def tick(server):
        distance = server.variant and server.variant.simulation_distance
        return {None: 10, 3: "it crashed", 4: 7}[distance]

    plan = plan_of(config("tune", MINE, choices={"simulation_distance": [3, 4]}))
    summary = summary_after(plan, tick)
    assert "**This changes the game**" in summary
    assert "In server.properties, set `simulation-distance=4`" in summary
    assert "none valid" in summary
    assert {trial.server.name for trial in plan.trials.values()} <= plan.servers.keys()


def test_the_shipped_keys_are_in_a_real_servers_files_with_other_values(shared):
    for axis in TuneParams(spaces=["paper"]).axes():
        real = flattened(read_settings(shared / "servers/paper-26.1.2" / axis.file))[axis.key]
        values = as_it_looks(list(axis.values[1:]))
        assert all(type(each) is type(real) and each != real for each in values), axis


def flags_by_java(plan):
    return {(each.java, *each.settings.jvm) for each in plan.servers.values() if each.variant}


def test_zgc_has_generations_on_each_java_that_can(plan_of):
    paper = {"type": "paper", "minecraft": "1.20.4", "jvm": ["-XX:MaxGCPauseMillis=200"]}
    plan = plan_of(config("tune", paper, spaces=["collectors"], choices={"java": ["keep", 21, 25]}))
    assert {each for each in flags_by_java(plan) if "-XX:+UseZGC" in each} == {
        (17, "-XX:+UseZGC"),
        (21, "-XX:+UseZGC", "-XX:+ZGenerational"),
        (25, "-XX:+UseZGC"),
    }
    assert sum("ZGenerational" in str(each.variant) for each in plan.servers.values()) == 1


def test_choices_may_compare_the_two_forms_of_zgc(plan_of):
    forms = ["-XX:+UseZGC", "-XX:+UseZGC -XX:+ZGenerational"]
    plan = plan_of(config("tune", {"type": "paper", "minecraft": "1.21.4"}, choices={"jvm": forms}))
    assert flags_by_java(plan) == {(21, *each.split()) for each in forms}


def test_a_flag_is_tried_only_on_a_java_that_has_it(plan_of):
    paper = {"type": "paper", "minecraft": "1.21.4"}
    plan = plan_of(config("tune", paper, spaces=["java-25"], choices={"java": ["keep", 25]}))
    assert flags_by_java(plan) == {(25,), (25, "-XX:+UseCompactObjectHeaders")}
    with pytest.raises(UserError, match="Headers needs Java 25, and mine has 21"):
        plan_of(config("tune", paper, spaces=["java-25"]))


def test_the_shipped_spaces_plan_together(plan_of):
    paper = {"type": "paper", "minecraft": "26.1.2"}
    plan = plan_of(config("tune", paper, spaces=["paper", "flags"]))
    assert len(plan.experiments[0].servers) == 2**7


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({}, "there is nothing to try"),
        ({"choices": {"heap": ["keep"]}}, "every choice is 'keep'"),
        ({"choices": {"heaps": ["2G"]}}, "no choices for 'heaps'.*heap"),
        ({"choices": {"heap": "2G"}}, "should have a list of values"),
        ({"choices": {"heap": ["lots"]}}, "heap"),
        ({"choices": {"simulation_distance": [99]}}, "'99' is no simulation distance"),
        ({"choices": {f"jvm{n}": ["keep", "-Da=true"] for n in range(40)}}, "the limit is 200"),
        ({"spaces": ["paper"]}, "type minestom has no"),
        ({"spaces": ["colectors"]}, "collectors"),
    ],
)
def test_mistakes_are_named(plan_of, params, words):
    with pytest.raises(UserError, match=words):
        plan_of(config("tune", MINE, **params))
