"""The stand-ins refuse what the real servers refuse, and write the files that they write."""

import json
import re
import subprocess

import pytest
import yaml

from tests.stand_ins.addons import mod, plugin, write_files
from tests.stand_ins.archives import zipped
from tests.stand_ins.jars import behaving
from tests.stand_ins.programs import ANY_JAVA, UNKNOWN, output_of, running, write_yaml
from tickbench.servers.causes import cause_in
from tickbench.servers.dialect import dialect_named
from tickbench.servers.tools import node_environment, node_program

pytestmark = pytest.mark.slow

READY = "For help"
GLOBAL = "config/paper-global.yml"
SAVED = "All dimensions are saved"
SPARK = zipped(
    {"plugin.yml": "name: spark\nversion: 1.10\nmain: me.lucko.spark.bukkit.BukkitSparkPlugin"}
)


def cause_of(output):
    dialect = dialect_named("vanilla")
    return cause_in(dialect, [dialect.message(line) for line in output.splitlines()])


def settings_in(folder):
    return {each.relative_to(folder).as_posix() for each in folder.rglob("*.yml")}


def properties_in(folder):
    lines = (folder / "server.properties").read_text().splitlines()
    return dict(line.split("=", 1) for line in lines if not line.startswith("#"))


def test_paper_refuses_our_java_without_its_flag(command, java, tmp_path):
    if not re.search(r'version "[^"]*-', output_of([java, "-version"], tmp_path)):
        pytest.skip("this system's JDK does not call itself a pre-release")
    refusal = output_of([word for word in command("paper") if word != ANY_JAVA], tmp_path)
    assert "Only general availability versions" in cause_of(refusal)
    assert not (tmp_path / "server.properties").exists()
    later_failure = output_of(command("paper"), tmp_path)
    assert "the check was skipped" in later_failure
    assert cause_of(later_failure).startswith("You need to agree to the EULA")


@pytest.mark.usefixtures("port")
@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (
            {"packet-limiter": {"all-packets": {"max-packet-rate": 100000.0}}},
            r"\[packet-limiter, all-packets, interval\].*A value is required",
        ),
        ({"chunk-system": {"worker-threads": "many"}}, r"\[chunk-system, worker-threads\].*many"),
    ],
)
def test_paper_refuses_half_a_record_or_a_wrong_type(command, tmp_path, settings, cause):
    write_yaml(tmp_path / GLOBAL, settings)
    output = output_of(command("paper"), tmp_path)
    assert "Encountered an unexpected exception" in output and READY not in output
    assert re.search(cause, output)


@pytest.mark.parametrize(("flavour", "name"), [("paper", "c++"), ("spigot", "now!")])
def test_bukkits_family_refuses_some_folders(command, tmp_path, flavour, name):
    (folder := tmp_path / name).mkdir()
    assert "Cannot run server in a directory with ! or +" in output_of(command(flavour), folder)
    assert not (folder / "eula.txt").exists()


def test_paper_writes_most_settings_only_after_the_eula(command, tmp_path):
    output_of(command("paper"), tmp_path)
    assert properties_in(tmp_path)["online-mode"] == "true" and not settings_in(tmp_path)
    output_of([*command("paper"), "--initSettings"], tmp_path)
    assert settings_in(tmp_path) == {"bukkit.yml", "commands.yml"}


def test_paper_writes_the_real_files(command, port, shared, tmp_path):
    with running(command("paper"), tmp_path) as server:
        server.read_until(READY)
        server.stop()
    real = shared / "servers/paper-26.1.2"
    assert len(settings_in(real)) == 4
    for name in settings_in(real):
        ours, theirs = (yaml.safe_load((at / name).read_bytes()) for at in (tmp_path, real))
        assert ours == theirs, name
    ours = properties_in(tmp_path)
    own = {"server-port": str(port), "view-distance": "2"}
    own["management-server-secret"] = ours["management-server-secret"]
    assert ours == properties_in(real) | own


@pytest.mark.usefixtures("port")
def test_folia_completes_its_files_and_refuses_plugins_not_made_for_it(command, tmp_path):
    limit = {"interval": 7.0, "max-packet-rate": 9.0}
    write_yaml(tmp_path / GLOBAL, {"packet-limiter": {"all-packets": limit}, "unheard-of": 1})
    plugins = {"Old.jar": plugin("Old"), "New.jar": plugin("New", more="folia-supported: true")}
    write_files(tmp_path / "plugins", plugins)
    with running(command("folia"), tmp_path) as server:
        start = server.read_until(READY)
        server.stop()
    assert re.findall(r"Enabling (\w+)", start) == ["New"]
    assert "'Old v1.0' as it is not marked as supporting Folia" in start
    written = yaml.safe_load((tmp_path / GLOBAL).read_bytes())
    assert written["packet-limiter"]["all-packets"] == limit | {"action": "KICK"}
    assert (written["threaded-regions"]["grid-exponent"], written["unheard-of"]) == (4, 1)
    own = tmp_path / "world/dimensions/minecraft/the_nether/paper-world.yml"
    assert yaml.safe_load(own.read_bytes()) == {"_version": 31}


@pytest.mark.usefixtures("port")
@pytest.mark.parametrize("flavour", ["paper", "spigot"])
def test_plugins_and_commands_on_bukkits_family(command, tmp_path, flavour):
    plugins = {
        "Gates.jar": behaving(plugin("Gates"), "throws"),
        "Homes.jar": behaving(plugin("Homes", more="commands: {time: {}}"), "stray_thread"),
        "spark.jar": SPARK,
    }
    write_files(tmp_path / "plugins", plugins)
    nether = "execute in minecraft:the_nether run"
    with running(command(flavour), tmp_path) as server:
        start = server.read_until(READY)

        def ask(*commands):
            server.send(*commands, "minecraft:time query gametime")
            return server.read_until("The game time is")

        bare = ask("time set 5")
        bare_within = ask("execute run time set 5")
        namespaced_within = ask("execute run minecraft:time set 5")
        ask("gamerule spawn_mobs false", "difficulty peaceful")
        untouched = ask(f"{nether} gamerule spawn_mobs", f"{nether} difficulty")
        changed = ask(
            f"{nether} gamerule raids false", f"{nether} gamerule raids", "gamerule raids"
        )
        server.stop()  # in spite of the stray thread
    is_paper = flavour == "paper"
    assert "Error occurred while enabling Gates" in start
    assert ("Disabling Gates" in start) == is_paper
    assert ("spark plugin will not be loaded" in start) == is_paper
    assert ("Enabling spark v1.10" in start) != is_paper
    assert "[Homes] Took /time" in bare
    assert ("[Homes] Took /time" in bare_within) == is_paper
    assert ("to 5 tick" if is_paper else UNKNOWN) in namespaced_within
    assert "currently set to: true" in untouched and "The difficulty is Easy" in untouched
    assert re.findall(r"currently set to: (\w+)", changed) == ["false", "true"]


def test_a_plugins_tp_loses_the_dimension_and_players_may_use_the_namespace(
    command, installed, port, tmp_path
):
    write_files(tmp_path, {"plugins/Homes.jar": plugin("Homes", more="commands: {tp: {}}")})
    bots = installed("bots")
    swarm_command = [node_program(), bots.source / "swarm.js"]

    def players_in_the_nether_after(name):
        replies = server.ask(
            f"execute in the_nether run {name} bot 0 200 0",
            "execute in the_nether positioned 0 200 0 if entity @e[distance=..300]",
        )
        assert "Teleported bot" in replies
        return replies.count("Test passed")

    with (
        running(command("paper"), tmp_path) as server,
        running(swarm_command, tmp_path, **node_environment(bots)) as swarm,
    ):
        server.read_until(READY)
        join = {"order": "join", "bot": "bot", "port": port, "protocol": "26.1"}
        swarm.send(json.dumps(join | {"view_distance": 2}))
        swarm.read_until('"joined"')
        server.ask("op bot")
        swarm.send(json.dumps({"order": "command", "bot": "bot", "text": "minecraft:time set 7"}))
        server.read_until("to 7 tick")
        assert [players_in_the_nether_after(name) for name in ("tp", "minecraft:tp")] == [0, 1]


def test_neoforge_wants_the_eula_before_anything_else(command, tmp_path):
    *java_and_flags, _, installer, _ = command("neoforge")
    output_of([*java_and_flags, "-jar", installer, "--installServer"], tmp_path)
    (arguments,) = tmp_path.rglob("unix_args.txt")
    start = [*java_and_flags, f"@{arguments}"]
    write_files(tmp_path, {"mods/zoom.jar": behaving(mod("neoforge", "zoom"), "needs_client")})
    assert "agree to the EULA" in output_of([*start, "--initSettings"], tmp_path)
    assert not (tmp_path / "server.properties").exists()
    (tmp_path / "eula.txt").write_text("eula=true")
    assert "Initialized" in output_of([*start, "--initSettings"], tmp_path)
    assert "(zoom) has failed to load correctly" in cause_of(output_of(start, tmp_path))


def test_fabric_resolves_mods_before_the_game_sees_its_arguments(command, tmp_path):
    mods = tmp_path / "mods"
    write_files(mods, {"maps.jar": mod("fabric", "maps", "24.03.07+b01", depends={"events": "*"})})
    with pytest.raises(subprocess.CalledProcessError) as failure:
        output_of([*command("fabric"), "--initSettings"], tmp_path)
    assert "of events, which is missing!" in cause_of(failure.value.output)
    assert not (tmp_path / "server.properties").exists()

    description = '{"id": "api", "version": "beta 02", "jars": [{"file": "e.jar"}]}'
    api = zipped({"fabric.mod.json": description, "e.jar": mod("fabric", "events")})
    shaders = behaving(mod("fabric", "shaders", environment="client"), "needs_client")
    api = behaving(api, writes={"config/api.txt": "default", "config/own.txt": "default"})
    write_files(tmp_path, {"mods/api.jar": api, "mods/s.jar": shaders, "config/own.txt": "mine"})
    output = output_of([*command("fabric"), "--initSettings"], tmp_path)
    assert "\t- api beta 02\n\t   \\-- events 1.0\n" in output and "- maps 24.3.7+b01\n" in output
    assert "Initialized" in output and "shaders" not in output
    written = {each.name: each.read_text() for each in (tmp_path / "config").iterdir()}
    assert written == {"api.txt": "default", "own.txt": "mine"}


@pytest.mark.usefixtures("port")
def test_a_mod_for_clients_that_is_not_marked_ends_the_start(command, tmp_path):
    write_files(tmp_path, {"mods/zoom.jar": behaving(mod("fabric", "zoom"), "needs_client")})
    output = output_of(command("fabric"), tmp_path)
    assert "provided by 'zoom'" in cause_of(output) and READY not in output


@pytest.mark.usefixtures("port")
def test_a_mods_stray_thread_keeps_fabric_alive(command, tmp_path):
    write_files(tmp_path, {"mods/pool.jar": behaving(mod("fabric", "pool"), "stray_thread")})

    def stays_until_a_signal(server):
        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(1)
        server.process.terminate()
        server.process.wait(30)

    with running([*command("fabric"), "--initSettings"], tmp_path) as server:
        server.read_until("Initialized")
        stays_until_a_signal(server)
    with running(command("fabric"), tmp_path) as server:
        server.read_until(READY)
        nether = "execute in the_nether run gamerule raids"
        replies = server.ask("minecraft:tp a 0 0 0", "gamerule raids false", nether)
        assert UNKNOWN in replies and "currently set to: false" in replies
        server.send("stop")
        assert "Stopping server" in server.read_until(SAVED)
        stays_until_a_signal(server)
