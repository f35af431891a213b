"""Config files as people write and save them."""

import json
import random
from pathlib import Path

import jsonschema
import pytest
import yaml

from tickbench.analysis.next_trials import current_plan
from tickbench.base import paths
from tickbench.base.document import read_document
from tickbench.base.errors import UserError
from tickbench.planning.reference import generated_files
from tickbench.planning.sources import Sources

CLEAN = """\
# Schöne Grüße
repeats: 2
servers:
  one: {type: minestom, threads: 1}
  all: {extends: one, threads: all}
experiments:
  - name: e
    kind: load
    servers: [one, all]
    params: {seed: 9223372036854775807, mob: villager}
    matrix: {mobs: [100, 200]}
"""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\n\n"),
        "---\n" + CLEAN + "checks:\nlimits:\n",
        CLEAN.replace("100", "'100'").replace(": 2", ': "2"'),
        CLEAN.replace("minestom", "Minestom").replace("load", "LOAD").replace(": all", ": All"),
        CLEAN.replace("villager", "minecraft:Villager"),
        CLEAN.replace("one: {", "one: &one {").replace("extends: one", "<<: *one"),
    ],
)
def test_ways_of_saving_give_the_same_trials(plan_of, saved):
    assert list(plan_of(saved).trials) == list(plan_of(CLEAN).trials)


def test_seeds_and_versions_stay_exact(plan_of):
    plan = plan_of(CLEAN.replace("minestom, threads: 1", "folia, minecraft: 1.20"))
    assert plan.servers["one"].minecraft == "1.20"
    assert next(iter(plan.trials.values())).params["seed"] == 9223372036854775807


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("repeats:", "repeat:", r"my.yaml:2: repeat: unknown key. Did you mean 'repeats'\?"),
        ("threads: 1", "Treads: 1", r":4: servers.one.Treads: unknown key. Did you mean 'threads'"),
        ("{mobs:", "{mbos:", r":11: experiments\[0\].matrix.mbos.*Did you mean 'mobs'"),
        ("  all:", "  one:", "my.yaml:5: duplicate key 'one', first at my.yaml:4"),
        ("repeats: 2", "repeats: two", "my.yaml:2: repeats: should be 1 or more, or .auto.*'two'"),
        ("200", "-5", r":11: experiments\[0\].matrix.mobs\[1\]: should be greater than or equal"),
        ("200", "100", "gives the config 'mobs-100' twice"),
        ("threads: 1", "threads: 0", "threads: should be 1 to 1024 or 'all'"),
        ("[one, all]", "[one, al]", r":9: .*servers\[1\]: unknown server 'al'. Did you mean 'all'"),
        ("[one, all]", "[one, one]", "'one' repeats 'one'"),
        ("minestom", "mineston", ":4: servers.one.type: .*Did you mean 'minestom'"),
        ("kind: load", "kind: lode", "unknown kind 'lode'. Did you mean 'load'"),
        ("kind: load", "kind: load\n    groups: 2", ":9: .*groups: belongs under 'params:'"),
        ("kind: load", "kind: load\n    baseline: x", "'x' is not one of this experiment's"),
        ("mob: villager", "mob: vilager", "unknown mob 'vilager'. Did you mean 'villager'"),
        ("mob: villager", "mob: zombie, difficulty: peaceful", "cannot live in a peaceful"),
        ("mob: villager", "spacing: 10", "would overlap"),
        ("mob: villager", "mobs: 5", "is also set under 'params:'"),
        ("mob: villager", 'setup_commands: ["say a\\nstop"]', "one command on one line"),
        ("807", "808", "seed: should be less than"),
        ("type: minestom", "extends: all", "a circle: one extends all extends one"),
        ("name: e", "name: ../e", "a name of up to 32 ASCII letters"),
        ("name: e", "name: NUL", "cannot name a folder on Windows"),
        ("  all:", "  One:", "'One' repeats 'one'"),
        ("minestom", "flying-squid", "servers.one.threads: type flying-squid has no 'threads'"),
        ("threads: 1", "minecraft: 1.20", "runs Minecraft 26.1.2 only, not 1.20"),
        ("threads: 1", "properties: {server-ip: 0.0.0.0}", "'server-ip' is set by tickbench"),
        ("threads: 1", "jvm: [-Xss1M XX:+UseZGC -server]", "one flag that starts with"),
        ("threads: 1", "world: nowhere", "there is no folder"),
        ("threads: 1", "jar: lost.jar", "there is no file .*lost.jar"),
        ("threads: 1", "files: {../x.yml: {a: 1}}", "in the server's folder"),
        ("threads: 1", "replies: {redy: x}", "replies.redy: unknown key. Did you mean 'ready'"),
        ("threads: 1", "replies: {ready: '('}", "replies.ready: .*regular expression"),
        ("threads: 1", "docker: {cpus: 0}", "no effect without 'runtime: docker'"),
        (
            "minestom, threads: 1",
            "folia, java: 21",
            "Java 21 is too old: Minecraft 26.1.2 needs 25",
        ),
        ("minestom, threads: 1", "folia, mods: [chunky]", "It takes 'plugins'"),
        ("minestom, threads: 1", "folia, url: 'http://x/y.jar'", "'url' and 'sha256' go together"),
        ("minestom, threads: 1", "folia, minecraft: 26.3", "cannot join Minecraft 26.3.*26.1.2"),
        ("kind: load", "kind: load\n    world_from: x", "an earlier experiment with one config"),
        ("repeats: 2", "repeats: 2501", "makes 10,004 trials; the limit is 10,000"),
        ("  one:", "\tone:", "my.yaml:4: not valid YAML"),
        (CLEAN, "- a list", "expected keys"),
        (CLEAN, "experiments: []", "there is nothing to run"),
    ],
)
def test_a_mistake_is_refused_with_its_place(plan_of, old, new, message):
    assert old in CLEAN
    with pytest.raises(UserError, match=message):
        plan_of(CLEAN.replace(old, new))


def test_what_a_server_cannot_do_is_refused(plan_of):
    entry = {"name": "e", "kind": "load", "servers": ["flying-squid"]}
    with pytest.raises(UserError, match=r"cannot do this experiment: .* no simulation distance"):
        plan_of({"experiments": [entry | {"params": {"simulation_distance": 4}}]})
    with pytest.raises(UserError, match="flying-squid has no regions"):
        plan_of({"experiments": [entry | {"kind": "regions"}]})


def test_other_encodings_are_named(plan_of):
    for encoding in ("utf-16", "cp1252"):
        with pytest.raises(UserError, match="Save it as UTF-8"):
            plan_of(CLEAN.encode(encoding))


def test_endless_input_is_refused_before_it_is_expanded(plan_of):
    wide = ", ".join(f"{axis}: {list(range(1, 200))}" for axis in ("mobs", "groups", "spacing"))
    doubling = "a0: &a0 [x, x]\n" + "".join(
        f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}x]\n" for n in range(1, 15)
    )
    for content, message in (
        (CLEAN.replace("mobs: [100, 200]", wide), "the limit is 10,000"),
        (doubling, "more than 100,000 values"),
        ("a: &a [*a]", "20 levels"),
        ("a: " + "[" * 5000, "20 levels"),
        ("#" * 1_000_001, "larger than the limit"),
    ):
        with pytest.raises(UserError, match=message):
            plan_of(content)


def test_damaged_configs_never_crash(plan_of):
    chance, refused = random.Random(7), 0
    pieces = [*":-[]{},&*!|>'\"#\n\t\0", " ", "  ", "null", "[]", "{}", "1e999", "<<: ", "? "]
    for _ in range(120):
        at = chance.randrange(len(CLEAN))
        try:
            plan_of(CLEAN[:at] + chance.choice(pieces) + CLEAN[at + chance.randrange(12) :])
        except UserError as error:
            refused += 1
            assert "my.yaml" in str(error)
    assert refused > 60


def test_the_reader_returns_what_was_written(tmp_path):
    chance = random.Random(3)
    words = ["1.20", "no", "007", "1e3", "é ü", "a: b", "2026-01-01", "-", "0x1F", "1_000"]

    def value(depth):
        if depth and chance.random() < 0.4:
            return {key: value(depth - 1) for key in chance.sample(words, 3)}
        if depth and chance.random() < 0.4:
            return [value(depth - 1) for _ in range(3)]
        return chance.choice(words)

    for _ in range(40):
        data = {"top": value(3)}
        (tmp_path / "a.yaml").write_text(yaml.safe_dump(data, allow_unicode=True), encoding="utf-8")
        assert read_document(tmp_path / "a.yaml").data == data


GENERATED = generated_files()


@pytest.mark.parametrize("name", GENERATED)
def test_the_schema_and_the_reference_are_current(name):
    stored = (paths.WORKFLOW / name).read_text(encoding="utf-8")
    assert stored == GENERATED[name], "run `make reference`"


SHIPPED = [
    file
    for file in sorted((paths.WORKFLOW / "config").rglob("*.yaml"))
    if file.name != "dialects.yaml" and file.parent.name != "loads"
]


@pytest.mark.parametrize("file", SHIPPED, ids=lambda file: file.name)
def test_shipped_configs_fit_the_schema_plan_offline_and_accept_no_eula(file, plan_of, monkeypatch):
    schema = json.loads(GENERATED["config/schema.json"])
    content = yaml.safe_load(file.read_bytes())
    jsonschema.validate(content, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(content | {"repeat": 3}, schema)
    assert not content.get("accept_eula")
    for folder in ("home/smp", "checkouts/baseline", "checkouts/optimised"):
        Path(folder).mkdir(parents=True)
        Path(folder, "wrangler.jsonc").touch()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path("home").resolve()))
    whole = file.with_stem(file.stem.removesuffix("-small"))  # a small scale amends its study
    assert current_plan(Sources(files=[*dict.fromkeys([whole, file])])).trials


@pytest.mark.parametrize(
    ("content", "cause"),
    [("# nothing yet\n", "it is empty"), ("repeats:\xa03\nservers:\n  a: {}", "no-break spaces")],
)
def test_a_file_spoilt_in_saving_is_not_taken_for_the_default(plan_of, content, cause):
    with pytest.raises(UserError, match=cause):
        plan_of(content)


def test_a_missing_key_is_not_blamed_on_the_list_that_it_replaced(plan_of):
    with pytest.raises(
        UserError, match=r"^[^\n]*\.yaml:7: experiments\[0\]\.kind: this key is req"
    ):
        plan_of(CLEAN.replace("    kind: load\n", ""))
