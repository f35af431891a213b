import gc
import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.project import QUICK_JVM, QUICK_TOOL, Project, quick
from tests.quick_project import QuickProject
from tickbench.planning.planner import make_plan
from tickbench.planning.sources import Sources
from tickbench.servers.tools import TOOLS, java_program

SHARED = Path(__file__).resolve().parents[2] / "shared"
# Workers take whole files, in this order and then the rest. The first ones each install or compile
# something that later ones need. Then the longest go first, so that none is left for the end.
FIRST = (
    "worlds/test_real_worlds.py",
    "hosts/test_minestom_process.py",
    "kinds/exploration/test_workers.py",
    "kernels/test_push.py",
    "patches/test_squid_memory.py",
    "kernels/test_paths.py",
    "kinds/load/test_real_faults.py",
    "kinds/load/test_real_play.py",
    "kinds/behaviour/test_real_patches.py",
    "servers/test_mojang_based.py",
    "servers/test_modded.py",
    "kinds/addons/test_real_server.py",
    "kinds/bisect/test_commits.py",
    "docs/test_github_actions.py",
    "workflow/test_terminal.py",
    "workflow/test_sequences.py",
    "workflow/test_reruns.py",
    "kernels/test_storage.py",
    "bots/test_contract.py",
    "bots/test_remote.py",
    "servers/test_other_ways_to_run.py",
    "workflow/test_installs.py",
    "trials/test_turns.py",
    "kinds/chunkgen/test_real_servers.py",
    "kinds/capacity/test_real_search.py",
    "workflow/test_interruptions.py",
    "kinds/restart/test_real_servers.py",
    "kinds/exploration/test_real_servers.py",
)


def pytest_collection_modifyitems(items):
    places = {Path(__file__).parent / file: place for place, file in enumerate(FIRST)}
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: (places.get(item.path, len(FIRST)), item.path not in slow))


def pytest_collection_finish():
    """Compiling kernels sets off collections, which would keep walking all that is loaded."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def own_machine_lock():
    """The lock lies in the temporary folder. Tests time nothing, so workers need not share it."""
    with tempfile.TemporaryDirectory(prefix="tb") as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", folder)
        yield


@pytest.fixture(scope="session", autouse=True)
def quick_maven():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MAVEN_OPTS", " ".join([*QUICK_JVM, os.environ.get("MAVEN_OPTS", "")]))
        yield


@pytest.fixture(scope="session")
def shared():
    """Real logs, settings and worlds. They belong to others, so the project holds no copy."""
    folder = Path(os.environ.get("TICKBENCH_TEST_DATA", SHARED))
    if not folder.is_dir():
        pytest.skip("the folder of real server data is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def installed():
    def install(name):
        TOOLS[name].install()
        return TOOLS[name]

    return install


@pytest.fixture(scope="session")
def java(installed):
    installed("jdk")
    return java_program()


@pytest.fixture(scope="session")
def minestom_jar(installed):
    return installed("minestom-host").folder / "server.jar"


@pytest.fixture(scope="session")
def saboteur(java, minestom_jar, tmp_path_factory):
    """Gives the settings of a real Minestom server with a fault."""
    folder = tmp_path_factory.mktemp("saboteur")
    source = Path(__file__).parent / "stand_ins" / "Saboteur.java"
    javac = [java_program("javac"), *QUICK_TOOL, "-proc:none"]
    subprocess.run([*javac, "-cp", minestom_jar, "-d", folder, source], check=True)
    jar = folder / "saboteur.jar"
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("META-INF/MANIFEST.MF", "Premain-Class: Saboteur\n")
        archive.write(folder / "Saboteur.class", "Saboteur.class")
    return lambda fault: quick("minestom", f"-javaagent:{jar}={fault}")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def quick_project(tmp_path):
    return QuickProject(tmp_path)


@pytest.fixture
def plan_of(tmp_path, monkeypatch):
    """Plans a config, given as text, bytes or keys, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TICKBENCH_CACHE", str(tmp_path / "cache"))

    def plan(content, **options):
        content = yaml.safe_dump(content) if isinstance(content, dict) else content
        Path("my.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        return make_plan(Sources(files=[Path("my.yaml")]), **options)

    return plan


@pytest.fixture
def no_charts(monkeypatch):
    """Each takes a second to draw."""
    monkeypatch.setattr("tickbench.report.charts.draw", lambda picture: b"")
