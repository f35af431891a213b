"""No addon is left out while another needs it, however their jars say so."""

import json
import random

import pytest

from tests.kinds.made_up import config
from tests.stand_ins.addons import mod, plugin, write_files
from tests.stand_ins.archives import zipped
from tickbench.kinds.addons.order import names_left_out
from tickbench.servers.addons import read_addon, with_nested


def holder(kind, name, *jars, needs=(), more=""):
    """A mod with jars nested in it. One without a name is only their wrapper."""
    entries = {f"META-INF/jars/{at}.jar": jar for at, jar in enumerate(jars)}
    keys = {"id": name, "version": "1"}
    if kind == "fabric":
        keys |= {"jars": [{"file": path} for path in entries], "depends": dict.fromkeys(needs, "*")}
        return zipped(entries | {"fabric.mod.json": json.dumps(keys)})
    if kind == "quilt":
        keys |= {"jars": list(entries), "depends": list(needs)}
        return zipped(entries | {"quilt.mod.json": json.dumps({"quilt_loader": keys})})
    entries["META-INF/jarjar/metadata.json"] = json.dumps({"jars": [{"path": p} for p in entries]})
    toml = f'{more}\n[[mods]]\nmodId="{name}"\n'
    toml += "".join(f'[[dependencies.{name}]]\nmodId="{each}"\n' for each in needs)
    return zipped(entries | ({"META-INF/mods.toml": toml} if name else {}))


@pytest.fixture
def order_of(plan_of, tmp_path):
    def order(kind, jars, keep=(), **settings):
        folder = "plugins" if kind == "paper" else "mods"
        files = {f"{folder}/{name}.jar": jar for name, jar in jars.items()}
        server = {"type": kind, "from": str(write_files(tmp_path / "smp", files)), **settings}
        plan = plan_of(config("addons", server, keep=list(keep)))
        return ["+".join(names_left_out(each)) for each in plan.servers.values() if each.variant]

    return order


@pytest.mark.parametrize("kind", ["fabric", "quilt", "forge", "neoforge"])
def test_nested_mods_provide_and_need(order_of, kind):
    jars = {
        "api": holder(kind, "api", b"damaged", holder(kind, "net", holder(kind, "base"))),
        "maps": holder(kind, "maps", needs=["base"]),
        "zoo": holder(kind, "zoo", holder(kind, "pens", needs=["maps"])),
    }
    assert order_of(kind, jars) == ["zoo", "maps", "api"]


def test_a_copy_within_another_mod_neither_joins_two_nor_outlasts_its_original(order_of):
    base = holder("fabric", "base")
    jars = {
        "api": holder("fabric", "api", base),
        "cloth": holder("fabric", "cloth", needs=["base"]),
        "zoo": holder("fabric", "zoo", base, holder("fabric", "cloth")),
    }
    assert order_of("fabric", jars) == ["zoo", "cloth", "api"]


def test_quilt_has_groups_and_alternatives(order_of):
    jars = {name: holder("quilt", name) for name in ("api", "base")}
    jars["zoo"] = holder("quilt", "zoo", needs=[["org.example:api", {"id": "base"}]])
    assert order_of("quilt", jars) == ["zoo", "api", "base"]


def test_a_language_connector_and_a_bare_library_outlast_their_users(order_of):
    jars = {
        "a-kotlin": holder("neoforge", "", holder("neoforge", "kotlinforforge")),
        "a-library": zipped({"a.class": ""}),
        "api": holder("neoforge", "fabric_api"),
        "connector": holder("neoforge", "connector"),
        "yard": mod("fabric", "yard", depends={"fabric-api": "*"}),
        "zoo": holder("neoforge", "zoo", more='modLoader="kotlinforforge"'),
    }
    expected = ["yard", "zoo", "connector", "fabric_api", "a-kotlin.jar", "a-library.jar"]
    assert order_of("neoforge", jars) == expected


@pytest.mark.parametrize(
    "needs", ["{bootstrap: {Bank: {load: BEFORE}}, server: }", "[{name: Bank, required: true}]"]
)
def test_papers_own_format_has_needs_too(order_of, needs):
    shop = plugin("Shop", more=f"dependencies: {needs}", file="paper-plugin.yml")
    assert order_of("paper", {"a": plugin("Bank"), "b": shop}) == ["Shop", "Bank"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["Pets"]),
        ({"keep": ["spark"]}, ["Pets"]),
        ({"minecraft": "1.20.6"}, ["Pets", "spark"]),
        ({"jvm": ["-Dpaper.preferSparkPlugin=true"]}, ["Pets", "spark"]),
    ],
)
def test_the_spark_that_paper_skips_is_not_measured(order_of, settings, expected):
    assert order_of("paper", {"a": plugin("Pets"), "b": plugin("spark")}, **settings) == expected


def test_a_damaged_jar_never_raises(tmp_path):
    chance, whole = random.Random(1), holder("fabric", "api", holder("fabric", "base"))
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        (jar := tmp_path / "a.jar").write_bytes(damaged)
        assert with_nested(read_addon(jar, "fabric"), jar, "fabric").provides in ([], ["base"])
