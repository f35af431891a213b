"""A trial proves its server, and a failed start names its first cause."""

from pathlib import Path

import pytest

from tests.project import load
from tests.stand_ins.addons import mod, plugin, write_files
from tests.stand_ins.archives import zipped
from tickbench.base.errors import UserError
from tickbench.kinds.proof import Proof
from tickbench.servers.addons import read_addon
from tickbench.servers.causes import cause_in
from tickbench.servers.contents import contents_at_end, contents_at_start
from tickbench.servers.dialect import dialect_named
from tickbench.servers.exchange import Exchange
from tickbench.servers.folder import fill_folder
from tickbench.servers.installation import Installation
from tickbench.servers.keys import Keys
from tickbench.servers.views import view_offsets
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import Evidence

VANILLA = dialect_named("vanilla")
ASKED = {"view-distance": 6, "simulation-distance": 4}
PETS = {"plugins/Pets.jar": plugin("Pets", "1.10")}


@pytest.fixture
def server_of(plan_of):
    def planned(kind="paper", files=None, **settings):
        write_files("smp", {"keep": "", **(files or {})})
        servers = {"s": {"type": kind, "from": "smp"} | settings}
        return plan_of({"servers": servers, "experiments": [load("e", ["s"])]}).servers["s"]

    return planned


@pytest.fixture
def proved(server_of):
    def prove(console, kind="paper", files=None, *, rewritten=None, **settings):
        server, folder = server_of(kind, files, **settings), Path("work")
        Installation(server).folder.mkdir(parents=True)
        fill_folder(server, folder, None, ASKED)
        at_start = contents_at_start(server, folder, ASKED)
        contents = contents_at_end(at_start, server, write_files(folder, rewritten or {}))
        stored = {"console.log": console, "contents.json": contents.model_dump_json()}
        stored["sandbox.log"] = ""
        result = Assessment()
        proof = Proof(Evidence(write_files("evidence", stored), {}, server), 2, result).run()
        return "; ".join(result.problems), "; ".join(result.warnings), proof.in_effect

    return prove


@pytest.mark.parametrize(
    ("console", "problem"),
    [
        ("[10:00:00 INFO]: [Pets] Enabling Pets v1.10", ""),
        ("[Cute] Enabling Pets v1.1*\nStopping server\n[Cute] Disabling Pets v1.1", ""),
        ("Bukkit plugins (1):\n - Pets (1.10)", "Pets did not load: the console never lists it"),
        ("Enabling Pets vanish\nEnabling Pets v1.10\nDisabling Pets v1.10", "was disabled again"),
        ("[Pets] Enabling Pets v2.0", "Pets is 1.10, but the server loaded 2.0"),
        (
            "[Pets] Enabling Pets v1.10\nError occurred while enabling Pets v1.10 (Is it up to "
            "date?)\n[Pets] Disabling Pets v1.10",
            "Pets was disabled again: Error occurred while enabling",
        ),
        (
            "Could not load 'plugins/Pets.jar' in 'plugins'\norg.bukkit.plugin.UnknownDependency"
            "Exception: Unknown/missing dependency plugins: [Vault]. Install these to run 'Pets'.",
            "Pets did not load: org.bukkit.plugin.UnknownDependencyException",
        ),
        (
            "Could not load plugin 'Pets v1.10' as it is not marked as supporting "
            "regionised multithreading",
            "not marked as supporting",
        ),
    ],
)
def test_a_plugin_must_be_enabled_and_stay_so(proved, console, problem):
    problems, _, in_effect = proved(console, files=PETS)
    assert problem in problems
    assert bool(problems) == bool(problem) == ("plugin Pets" not in in_effect)


@pytest.mark.parametrize(
    ("kind", "layout"),
    [
        ("fabric", "\t- {} {}"),
        ("fabric", "\t   \\-- {} {}"),
        ("quilt", "|    12 | A Name  | {}  | {} | quilt_loader | <mods>/a.jar |"),
        ("neoforge", "\t\tA Name {1} ({0})"),
    ],
)
def test_a_mod_must_be_in_its_loaders_list(proved, kind, layout):
    files = {f"mods/{name}.jar": mod(kind, name) for name in ("gears", "pipes")}
    files["mods/zoom.jar"] = mod("fabric", "zoom", environment="client")
    files["mods/library.jar"] = zipped({"a.class": ""})
    console = "\n".join(layout.format(name, "1.0") for name in ("minecraft", "gears"))
    problems, warnings, in_effect = proved(console, kind, files)
    assert problems.startswith("the mod pipes did not load: the console never lists it. Mend")
    assert warnings == "nothing shows that it loaded library.jar"
    assert in_effect["mod gears"] == "1.0"


THREW = "Error occurred while enabling Pets v1.10 (Is it up to date?)"


@pytest.mark.parametrize(
    ("line", "is_sound"),
    [
        (THREW, False),
        (THREW.replace("while", "(in the plugin loader) while"), False),
        ("null initializing Pets v1.10 (Is it up to date?)", False),
        ("[A] Error initializing plugin 'Pets.jar' in folder 'plugins' (Is it up to date?)", False),
        (THREW.replace("Pets", "PetsPlus"), True),
        ("[Pets] Could not load the French messages of Pets", True),
        ("[Shop] Disabling Pets vendor support", True),
        ("[Pets] Disabling Pets v1.10\n[Pets] Enabling Pets v1.10", True),
    ],
)
def test_an_enabled_plugin_fails_only_on_the_servers_own_word(proved, line, is_sound):
    problems, *_ = proved(f"[[Pets]] Enabling Pets v1.10\n{line}", files=PETS)
    assert (
        problems.startswith("the plugin Pets threw as it started") if not is_sound else not problems
    )


def test_a_plugin_that_threw_for_the_sandbox_is_told_so(proved):
    cause = "java.net.ConnectException: Connection refused"
    problems, *_ = proved(f"Enabling Pets v1.10\n{THREW}\n{cause}", files=PETS)
    assert "Pets threw as it started" in problems
    assert "the sandbox shut out Pets" in problems


def test_a_plugin_may_be_skipped_only_for_the_servers_own_copy(proved):
    files = {"plugins/spark-bukkit.jar": plugin("spark"), "plugins/._spark-bukkit.jar": "macOS"}
    line = (
        "[FileProviderSource] The spark plugin will not be loaded as this server bundles the spark"
    )
    problems, warnings, in_effect = proved(line, files=files | PETS)
    assert problems.startswith("the plugin Pets did not load: the console never lists it. Mend")
    assert warnings == "it skipped spark-bukkit.jar, in favour of its own spark"
    assert "plugin spark" not in in_effect


GAME = {
    "fabric": "- minecraft 1",
    "quilt": "| 0 | M | minecraft | 1 |",
    "neoforge": "M 1 (minecraft)",
}


@pytest.mark.parametrize(
    ("kind", "name", "version", "line", "problem"),
    [
        ("fabric", "ivy", "2025.01.005-rc.01+02", "\t- ivy 2025.1.5-rc.01+02", ""),
        ("fabric", "ivy", "1.00", "\t- ivy 1.0", ""),
        ("fabric", "ivy", "Build 07 (final)", "\t- ivy Build 07 (final)", ""),
        ("fabric", "ivy", "2.0-é", "\t- ivy 2.0-?", ""),
        ("fabric", "ivy", "1.0", "\t   |    \\-- ivy 1.0", ""),
        ("quilt", "ivy", "Build 7", "|  1 | Ivy | Vines | ivy | Build 7  | Fabric |", ""),
        ("neoforge", "tall-ivy", "1.02+1.21", "Ivy 1.21.21 (tall_ivy)", ""),
        ("neoforge", "ivy", "1.2+1.21", "Ivy 1.2_1.21 (ivy)", ""),
        ("neoforge", "ivy", "v2", "Ivy 1 (ivy)", ""),
        ("neoforge", "native", "1.0", "Native 1.0 (native_nojpms)", ""),
        ("fabric", "ivy", "1.20", "\t- ivy 1.2", "is 1.20, but the server loaded 1.2"),
        ("fabric", "ivy", "1.01", "\t- ivy 1.10", "is 1.01, but"),
        ("fabric", "ivy", "1.2+a", "\t- ivy 1.2a", "is 1.2+a, but"),
        ("fabric", "tall-ivy", "1.0", "\t- tall_ivy 1.0", "did not load"),
        ("neoforge", "tall-ivy", "1.2+a", "Ivy 1.3a (tall_ivy)", "is 1.2+a, but"),
        ("neoforge", "tall-ivy", "1.0", "", "did not load"),
    ],
)
def test_a_mod_is_known_however_its_loader_spells_it(proved, kind, name, version, line, problem):
    files = {"mods/a.jar": mod("fabric", name, version)}
    problems, warnings, _ = proved(f"{GAME[kind]}\n{line}", kind, files)
    assert problem in problems
    assert (bool(problems), warnings) == (bool(problem), "")


def test_neoforge_lists_neither_a_library_nor_a_mod_whose_port_it_has(proved):
    library = {"META-INF/MANIFEST.MF": "FMLModType: GAMELIBRARY\r\n"}
    files = {
        "mods/api.jar": mod("fabric", "fabric-api", "0.9"),
        "mods/port.jar": mod("neoforge", "fabric_api", "0.8"),
        "mods/lib.jar": zipped(library | {"fabric.mod.json": '{"id": "lib", "version": "1"}'}),
    }
    assert proved(f"{GAME['neoforge']}\nPort 0.8 (fabric_api)", "neoforge", files)[:2] == (
        "",
        "it skipped api.jar, in favour of port.jar; nothing shows that it loaded lib.jar",
    )


def test_real_logs_prove_their_addons(proved, shared):
    log = (shared / "servers/paper-26.1.2/start-and-join.log").read_text(encoding="utf-8")
    problems, _, in_effect = proved(log, files={"plugins/w.jar": plugin("WaterPhysics", "1.1.0")})
    assert (problems, in_effect["plugin WaterPhysics"]) == ("", "1.1.0")


@pytest.mark.parametrize(
    ("console", "rewritten", "problem"),
    [
        ("", {}, ""),
        ("", {"server.properties": "view-distance=9"}, "set to 6, but server.properties says 9"),
        (
            "",
            {"spigot.yml": "world-settings: {world: {simulation-distance: 3}}"},
            "spigot.yml says 3",
        ),
        ("", {"spigot.yml": "world-settings: {world_nether: {view-distance: 3}}"}, ""),
        (
            "-------- World Settings For [world] --------\nView Distance: 5",
            {},
            "the console says 5",
        ),
        ('Preparing level "other"', {}, "its world is 'world', but it opened 'other'"),
        ("No existing world data, creating new world", {}, "and made a new one"),
    ],
)
def test_distances_and_the_world_must_be_as_asked(proved, console, rewritten, problem):
    problems, *_ = proved(console, files={"world/level.dat": ""}, rewritten=rewritten)
    assert problem in problems
    assert bool(problems) == bool(problem)


@pytest.mark.parametrize(
    "line",
    [
        "Initialised WORK_STEALING Folia scheduler with initial 1 target thread(s)",
        "[TickRegions] Regionised ticking is enabled with 1 tick threads",
    ],
)
def test_folias_own_choice_of_one_thread_gets_a_warning(proved, line):
    problems, warnings, _ = proved(line, "folia")
    assert (problems, warnings.partition(",")[0]) == ("", "it chose one tick thread")


def test_a_key_that_the_server_lacks_gets_a_warning(proved, monkeypatch):
    monkeypatch.setattr(Keys, "moved", lambda _: ["paper has no 'a' in b.yml"])
    assert proved("")[:2] == ("", "paper has no 'a' in b.yml")


def test_without_may_name_a_mod_that_set_up_disabled(server_of):
    server = server_of("fabric", mods=["chunky"], without=["zoom"])
    write_files(Installation(server).folder, {"mods/a.jar.disabled": mod("fabric", "zoom")})
    fill_folder(server, Path("work"), None, {})
    assert not any(Path("work/mods").iterdir())


def test_canvas_names_itself_with_its_workers(proved):
    line = "[MoonriseCommon] Canvas is using 3 worker threads, 1 I/O threads"
    assert proved(line, "canvas", chunk_threads=3)[0] == ""


@pytest.mark.parametrize("waiting", ["plugins/pets-old.jar", "plugins/update/Pets.jar"])
def test_a_listed_plugin_takes_the_place_of_the_folders_own(server_of, waiting):
    Path("Pets-2.jar").write_bytes(plugin("Pets", "2.0", file="paper-plugin.yml"))
    files = {
        waiting: plugin("Pets"),
        "plugins/A.jar": plugin("Shop"),
        "plugins/B.jar": plugin("Map"),
    }
    server = server_of(files=files, plugins=["Pets-2.jar"], without=["shop"])
    write_files(
        Installation(server).folder, {"plugins/Pets-2.jar": Path("Pets-2.jar").read_bytes()}
    )
    fill_folder(server, Path("work"), None, {})
    assert sorted(jar.name for jar in Path("work").rglob("*.jar")) == ["B.jar", "Pets-2.jar"]


@pytest.mark.parametrize(
    ("kind", "files", "settings", "message"),
    [
        ("paper", PETS | {"plugins/p.JAR": plugin("pets")}, {}, "Pets.jar and p.JAR are both"),
        (
            "fabric",
            {f"mods/{n}.jar": mod("fabric", "gears", n) for n in "12"},
            {},
            "are both gears",
        ),
        ("folia", PETS, {}, r"lacks 'folia-supported'.*without: \[Pets.jar\]"),
        ("paper", PETS, {"without": ["Pet"]}, "has no 'Pet'. Did you mean 'Pets'"),
    ],
)
def test_what_the_jars_show_is_refused_at_planning(server_of, kind, files, settings, message):
    with pytest.raises(UserError, match=message):
        server_of(kind, files, **settings)


def test_what_jars_say_of_themselves(tmp_path):
    toml = (
        '[[mods]]\nmodId="gears"\nversion="${file.jarVersion}"\n[[dependencies.gears]]\nmodId="api"'
    )
    entries = {"META-INF/mods.toml": toml, "plugin.yml": "\ufeffname: Gears\r\ndepend: Vault\r\n"}
    entries["plugin.yml"] += "dependencies: {Maps: optional}"
    entries["META-INF/MANIFEST.MF"] = "Implementation-Version: 3.1\r\n"
    jar = write_files(tmp_path, {"a.jar": zipped(entries), "cut.jar": "PK"}) / "a.jar"
    found = [read_addon(jar, loader) for loader in ("neoforge", "paper")]
    assert [(each.name, each.version, each.needs) for each in found] == [
        ("gears", "3.1", ["api"]),
        ("Gears", "", ["Vault"]),
    ]
    assert read_addon(tmp_path / "cut.jar", "paper").name == ""


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("Unrecognized option: --fast\nError: A fatal exception has occurred.", "--fast"),
        ("Error occurred during initialization of VM\nToo small maximum heap", "Too small"),
        (
            "Incompatible mods found!\nnet.fabricmc.loader.impl.FormattedException: Some are\n"
            "\t - Mod 'A' (a) 1 requires any version of cloth-config, which is missing!\n"
            "\tat a.b(c)",
            "cloth-config",
        ),
        (
            "Missing or unsupported mandatory dependencies:\n\tMod ID: 'geckolib', Requested by: "
            "'mobs', Expected range: '[4,)'\nFailed to start the minecraft server\n"
            "a.b.LoadException",
            "geckolib",
        ),
        (
            'Exception in thread "main" java.lang.UnsupportedClassVersionError: version 69',
            "version 69",
        ),
        (
            "java.lang.ClassNotFoundException: harmless\nEncountered an unexpected exception\n"
            "java.lang.RuntimeException: outer\nCaused by: java.io.IOException: level.dat is cut\n"
            "Exception stopping the server\njava.lang.NullPointerException: later",
            "java.io.IOException: level.dat is cut",
        ),
    ],
)
def test_the_first_cause(log, cause):
    assert cause in cause_in(VANILLA, [VANILLA.message(line) for line in log.split("\n")])


def test_a_harmless_exception_explains_no_later_crash():
    assert not cause_in(
        VANILLA, ["java.lang.Exception: harmless", "The server has stopped responding!"]
    )


@pytest.mark.parametrize("what", ["tick", "execute tasks"])
def test_a_regions_crash_is_fatal(what):
    region = "Region #3 centered at chunk [0, 0] in world 'w'"
    line = f"[10:00:00 ERROR]: [a.TickRegionScheduler] {region} failed to {what}:"
    assert VANILLA.is_fatal(VANILLA.message(line))


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("execute positioned 1 2 3 run fill ~ ~ ~ ~1 ~ ~ stone", "Successfully filled 2 block(s)"),
        ("execute positioned 1 2 3 run setblock ~ ~ ~ stone", "Changed the block at 1, 2, 3"),
        ("setblock 1 2 3 stone", "Could not set the block"),
    ],
)
def test_a_command_that_a_region_runs_later_is_waited_for(command, reply):
    exchange = Exchange(VANILLA, [command])
    exchange.hear("The difficulty is Easy")
    assert not exchange.is_complete
    exchange.hear(reply)
    assert exchange.is_complete


@pytest.mark.parametrize(
    ("game", "sizes"), [("1.21.3", [45, 109, 453]), ("1.21.4", [49, 117, 473])]
)
def test_a_view_has_the_shape_of_its_version(server_of, game, sizes):
    shape = server_of(minecraft=game).view_shape
    assert [len(view_offsets(shape, distance)) for distance in (2, 4, 10)] == sizes
