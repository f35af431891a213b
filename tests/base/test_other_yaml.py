"""The limits hold for the YAML of servers and plugins as they do for a config."""

import random
from pathlib import Path

import pytest
import yaml

from tests.project import load
from tickbench.base.errors import UserError
from tickbench.base.limits import MAX_BYTES, MAX_DEPTH, PastLimit, load_yaml
from tickbench.base.settings_files import read_settings


def laughs(item):
    levels = (f"l{n}: &l{n} {item(f'*l{n - 1}')}" for n in range(1, 12))
    return "\n".join(["l0: &l0 {a: b}", *levels])


PAST_A_LIMIT = {
    "lists of aliases": laughs(lambda alias: f"[{', '.join([alias] * 9)}]"),
    "merges": laughs(lambda alias: f"{{<<: [{', '.join([alias] * 9)}]}}"),
    "a long text, often": f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 20}]",
    "an alias of itself": "a: &a {b: *a}",
    "brackets": "a: " + "[" * 100_000 + "]" * 100_000,
    "depth by aliases": "l0: &l0 1\n"
    + "".join(f"l{n}: &l{n} [*l{n - 1}]\n" for n in range(1, MAX_DEPTH + 1)),
    "size": "#" * MAX_BYTES + "\na: b",
}


@pytest.mark.parametrize("text", PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
@pytest.mark.parametrize("loader", [yaml.SafeLoader, yaml.BaseLoader])
def test_a_file_past_a_limit_is_refused(text, loader):
    with pytest.raises(PastLimit, match=r"limit of|more than"):
        load_yaml(text, loader)


def test_exactly_what_is_too_deep_is_refused_and_the_rest_is_read_as_ever():
    chance, refused = random.Random(1), 0
    for _ in range(150):
        made = [("leaf", 0)]
        for _ in range(chance.randrange(15, 36)):
            parts = [chance.choice(made[-2:]), chance.choice(made[:4])]
            chance.shuffle(parts)
            values = [value for value, _ in parts]
            node = values if chance.random() < 0.5 else dict(zip("ab", values, strict=True))
            made.append((node, 1 + max(levels for _, levels in parts)))
        text = yaml.safe_dump([value for value, _ in made])  # it writes shared nodes as aliases
        if 1 + max(levels for _, levels in made) > MAX_DEPTH:
            refused += 1
            with pytest.raises(PastLimit):
                load_yaml(text)
        else:
            assert load_yaml(text) == [value for value, _ in made]
    assert 20 < refused < 130


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("spigot.yml", PAST_A_LIMIT["merges"]),
        ("bukkit.yml", PAST_A_LIMIT["brackets"]),
        ("config/paper-global.yml", PAST_A_LIMIT["size"]),
    ],
    ids=["aliases", "nesting", "size"],
)
def test_a_servers_settings_file_past_a_limit_is_named(plan_of, name, text):
    Path("live/config").mkdir(parents=True)
    Path("live", name).write_text(text)
    servers = {"s": {"type": "paper", "from": "live"}}
    with pytest.raises(UserError, match=f"{Path(name).name} cannot be read: .*(limit|more than)"):
        plan_of({"servers": servers, "experiments": [load("e", ["s"])]})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"a":' * 50_000 + "1" + "}" * 50_000),
        ("a.json", '{"a":' * 30 + "1" + "}" * 30),
        ("a.toml", "a = " + "[" * 50_000 + "]" * 50_000),
        ("a.toml", "a." * 30 + "a = 1"),
    ],
    ids=["endless json", "json", "endless toml", "toml"],
)
def test_json_and_toml_may_not_nest_deeper(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(UserError, match=f"{name} cannot be read: .*nested"):
        read_settings(tmp_path / name)
