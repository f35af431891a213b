"""spark's profiles: three real ones, and made-up ones written with no code of the reader's."""

import gzip
import json
import random
import struct
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.profiling.profiles import recording_of
from tests.stand_ins.addons import write_files
from tests.stand_ins.archives import zipped
from tickbench.base.errors import UserError
from tickbench.cli import make_app
from tickbench.profiling import spark
from tickbench.profiling.breakdown import break_down
from tickbench.profiling.rules import Profiling, with_defaults
from tickbench.servers.addons import Addon, owners_of

GAME = "net.minecraft.server.MinecraftServer"
# Each frame: its name, its own time, and its callees.
PETS = ("my.Pets.follow", 500, [("java.util.HashMap.get", 100, [])])
GUARD = ("my.Guard.wrap", 0, [("net.minecraft.world.entity.ai.Brain.tick", 300, [])])
TREE = [(f"{GAME}.tickServer", 100, [PETS, GUARD]), (f"{GAME}.waitUntilNextTick", 1000, [])]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, *values):
    if isinstance(values[0], int):
        return varint(number << 3) + varint(values[0] % 2**64)
    if isinstance(values[0], float):
        return varint(number << 3 | 1) + struct.pack("<d", values[0])
    data = b"".join(each.encode() if isinstance(each, str) else each for each in values)
    return varint(number << 3 | 2) + varint(len(data)) + data


def total(frames):
    return float(sum(own + total(callees) for _, own, callees in frames))


def named(name):
    owner, _, method = name.rpartition(".")
    return field(3, owner) + field(4, method)


def nested(frames, number=3):
    return b"".join(
        field(number, field(1, total([each])), named(each[0]), nested(each[2], 2))
        for each in frames
    )


def flat(frames, pool):
    places = b""
    for each in frames:
        halves = struct.pack("<2d", *[total([each]) / 2] * 2)
        pool.append(field(3, named(each[0]), field(8, halves), field(9, flat(each[2], pool))))
        places += varint(len(pool) - 1)
    return places


def profile(threads=None, *, is_flat=True, about=b""):
    parts = [field(1, field(3, 4000), field(7, field(2, "Paper"), field(4, "26.1.2")), about)]
    for name, frames in (threads or {"Server thread": TREE}).items():
        if is_flat:
            places = flat(frames, pool := [])
            body = [*pool, field(4, struct.pack("<d", total(frames))), field(5, places)]
        else:
            body = [field(2, total(frames)), nested(frames)]
        parts.append(field(2, field(1, name), *body))
    owners = [field(3, field(1, f"my.{name}"), field(2, name)) for name in ("Pets", "Guard")]
    return b"".join(parts + owners)


def printed(content, *options, name="my lag.sparkprofile"):
    Path(name).write_bytes(content)
    arguments = ["profile", name, *options]
    return CliRunner().invoke(make_app(["profile"]), arguments, catch_exceptions=False).stdout


def figures(content, *options, **keys):
    return json.loads(printed(content, "--json", *options, **keys))


def test_real_profiles_give_their_known_values(shared):
    for name, expected in json.loads(
        (shared / "profiles/spark-expected.json").read_bytes()
    ).items():
        found = figures((shared / f"profiles/{name}.sparkprofile.gz").read_bytes())
        thread = expected["threads"]["Server thread"]
        assert found["total_ms"] == pytest.approx(thread["total_ms"], rel=0.01)
        for method, ms in thread["top_self_ms"]:
            assert found["hottest_methods_ms"][method] == pytest.approx(ms, rel=0.01), method
        unowned = {None: found["total_ms"] - sum(found["addons"].values())}
        for addon, ms in thread["innermost_class_source_ms"]:
            assert (found["addons"] | unowned)[addon] == pytest.approx(ms, rel=0.01), addon
        assert (found["server"]["minecraft"], found["server"]["ticks"]) == (
            expected["minecraft"],
            expected["ticks"],
        )
        assert ("solarflux takes" in " ".join(found["findings"])) == ("solar" in name)
        assert found["is_obfuscated"] == ("1.16.5" in name)


@pytest.mark.parametrize("is_flat", [True, False])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_both_layouts_under_any_name(is_flat, pack):
    found = figures(pack(profile(is_flat=is_flat)), name="AbCd1234")
    assert (found["total_ms"], found["idle_ms"], found["samples"]) == (2000, 1000, 500)
    assert found["addons"] == {"Pets": 600, "Guard": 300}
    assert found["kinds"] == {"server: other": 175, "entities: AI (brain)": 75}
    blamed = [sentence for sentence in found["findings"] if " takes " in sentence]
    assert blamed == ["Pets takes 60.0% of the busy time, and 60.0% outside the game's code."]


def test_stacks_deeper_than_protobuf_nests():
    frames = [PETS]
    for depth in range(150):
        frames = [(f"{GAME}.level{depth}", 0, frames)]
    assert figures(profile({"Server thread": frames}, is_flat=False))["addons"] == {"Pets": 600}


def test_what_it_says_of_the_server_without_secrets():
    cows = field(1, "cow") + field(2, 400)
    chunk = field(2, field(1, -2), field(2, 3), field(3, 400), field(4, cows))
    world = field(8, field(2, cows), field(3, field(1, "farm\x1b[2J"), field(3, chunk)))
    java = field(9, field(6, field(4, "-Xmx4G -Ddb.Password=hunter2")))
    output = printed(profile(about=field(8, field(4, field(1, 12.5)), world) + java))
    assert "Flags     -Xmx4G -Ddb.Password=...\n" in output
    assert "the server lagged at 12.5 TPS" in output
    assert "The chunk at -24 56 in farm\ufffd[2J has 400 entities, 400 of them cow." in output


def test_pools_count_and_other_threads_are_named():
    threads = {"Folia Region Scheduler Thread (x4)": [PETS], "Netty IO (x2)": [GUARD]}
    found = figures(profile(threads))
    assert found["addons"] == {"Pets": 600}
    assert "33.3% on other threads, led by 'Netty IO (x2)'" in found["warnings"][-1]


def test_allocation_is_in_bytes_and_has_no_baseline_of_time():
    content = profile({"Worker": [("my.Pets.copy", 3 * 2**20, [])]}, about=field(15, 1))
    assert figures(content)["total_bytes"] == 3 * 2**20
    assert "100.0%       3.0 MiB  Pets" in printed(content)
    Path("time.sparkprofile").write_bytes(profile())
    with pytest.raises(UserError, match="cannot be compared"):
        printed(content, "--baseline", "time.sparkprofile")


def test_a_baseline_and_a_flame_graph():
    Path("before").write_bytes(profile(about=field(12, 20)))
    after = profile({"Server thread": [(f"{GAME}.tickServer", 100, [GUARD])]}, about=field(12, 40))
    output = printed(after, "--baseline", "before", "--flame-graph", "after.svg")
    assert "0 ms  Pets (-60.0 points)" in output
    assert "A tick took 10.0 ms, against 50.0 ms in the baseline" in output
    assert "Brain.tick: 300 ms, 75.0%" in Path("after.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (profile()[:200], "or is cut short"),
        (gzip.compress(profile())[:-9], "is cut short or damaged"),
        (b"<!DOCTYPE html>", "is not a spark profile"),
        (field(1, field(3, 4000)), "it has no samples"),
        (profile() + field(2, field(3, field(9, b"\0")), field(5, b"\0")), "called from two"),
        (profile() + field(2, field(2, float("nan"))), "is damaged"),
        (gzip.compress(bytes(2**21)), "the limit of 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(content, message, monkeypatch):
    monkeypatch.setattr(spark, "MAX_BYTES", 2**20)
    with pytest.raises(UserError, match=message):
        printed(content)


def test_any_damage_gives_a_profile_or_a_message():
    file, refused = Path("a.sparkprofile"), 0
    for seed in range(400):
        chance, data = random.Random(seed), bytearray(profile(is_flat=seed % 2))
        data[chance.randrange(len(data))] = chance.randrange(256)
        file.write_bytes(data)
        try:
            assert all(stack.samples > 0 for stack in spark.read_spark(file)[0].stacks)
        except UserError:
            refused += 1
    assert 0 < refused < 400


@pytest.mark.parametrize(
    ("frames", "is_obfuscated"),
    [
        ([f"{GAME}.method_3748", "net.minecraft.class_1308.method_5773"], True),
        ([f"{GAME}.m_5705_", "net.minecraft.world.entity.Mob.m_8119_"], True),
        ([f"{GAME}.a", "aqu$a.b"], True),
        ([f"{GAME}.tickServer", "net.minecraft.core.Holder.is", "my.Pets.go"], False),
    ],
)
def test_obfuscated_names_are_said_to_have_no_kinds(frames, is_obfuscated):
    found = break_down(recording_of((frames, 500)), with_defaults(Profiling()), "it")
    assert (
        "kinds of work and their bounds do not apply" in "".join(found.doubts())
    ) == is_obfuscated


def test_our_own_profiles_find_owners_by_the_classes_in_each_jar(tmp_path):
    classes = {
        "Pets": ["my/pets/Dog", "my/pets/Dog$1", "my/common/Leash", "lib/Json"],
        "Shop": ["my/common/Till", "lib/Json", "net/minecraft/world/Access"],
    }
    write_files(tmp_path, {n: zipped({f"{c}.class": "" for c in cs}) for n, cs in classes.items()})
    recording = recording_of()
    recording.owners = owners_of({tmp_path / name: Addon(file=name) for name in classes})
    frames = [
        "my.pets.Dog$1.run",
        "my.common.Till$2.add",
        "lib.Json.read",
        "net.minecraft.world.A.b",
    ]
    assert list(map(recording.owner_of, frames)) == ["Pets", "Shop", None, None]
