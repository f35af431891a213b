"""Each use of Snakemake's internals, in a workflow that uses nothing else of tickbench.

When one fails after an upgrade of Snakemake, mend the method of `Engine` that it is named after.
"""

import json
import os
import re
import subprocess
import sys
import tomllib

import pytest

from tests.project import BIN, run_to_end
from tickbench.base import paths
from tickbench.workflow.engine import Engine

pytestmark = pytest.mark.slow

PROBE = """\
import json
from tickbench.workflow.engine import Engine

engine = Engine(workflow)

def probe(method, *arguments):
    try:
        answer = getattr(engine, method)(*arguments)
    except Exception as error:
        answer = repr(error)
    print("PROBE", json.dumps([method, answer], default=str))

for method in ("is_module", "config_files", "config_overrides", "is_dry_run", "is_in_job"):
    probe(method)
probe("is_verbose")
probe("cap", "machine", 1)

def inputs(wildcards):
    probe("runs_jobs")
    return ["a.new", "b.new"]

rule gather:
    input: inputs

rule run_trial:
    output: "{name}.new"
    resources: machine=1
    shell: "touch {output}"

onstart:
    probe("runs_locally")
    probe("stop_limiting_the_job_rate")
    parts = vars(workflow.scheduler).values()
    print("LIMITED", any("Limiter" in type(each).__name__ for each in parts))
"""
OUTER = """\
module inner:
    snakefile: "probe.smk"

use rule * from inner as inner_*
"""


def probed(folder, snakefile, *arguments):
    for name, text in {"probe.smk": PROBE, "outer.smk": OUTER, "c.yaml": "a: 1"}.items():
        (folder / name).write_text(text)
    _, output = run_to_end([BIN / "snakemake", "-s", snakefile, *arguments], folder)
    answers = dict(map(json.loads, re.findall(r"^PROBE (.*)", output, re.MULTILINE)))
    return answers | {"output": output, "folder": folder}


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    options = ["-j4", "--resources", "mem_mb=9", "--configfile", "c.yaml", "--config", "more=2"]
    return probed(tmp_path_factory.mktemp("real"), "probe.smk", *options)


@pytest.fixture(scope="module")
def dry_module(tmp_path_factory):
    return probed(tmp_path_factory.mktemp("dry"), "outer.smk", "inner_gather", "-np")


def test_is_module(real, dry_module):
    assert (real["is_module"], dry_module["is_module"]) == (False, True)


def test_config_files(real):
    assert real["config_files"] == [str(real["folder"] / "c.yaml")]


def test_config_overrides(real):
    assert real["config_overrides"] == {"more": 2}


def test_is_dry_run(real, dry_module):
    assert (real["is_dry_run"], dry_module["is_dry_run"]) == (False, True)


def test_runs_jobs(real, dry_module, tmp_path):
    drawn = probed(tmp_path, "probe.smk", "--dag")
    assert [each["runs_jobs"] for each in (real, dry_module, drawn)] == [True, False, False]


def test_is_in_job(real, tmp_path):
    on_node = probed(tmp_path, "probe.smk", "-j1", "--mode", "remote", "--list-rules")
    assert (real["is_in_job"], on_node["is_in_job"]) == (False, True)


def test_is_verbose(real, tmp_path):
    told = probed(tmp_path, "probe.smk", "--verbose", "--list-rules")
    assert (real["is_verbose"], told["is_verbose"]) == (False, True)


def test_runs_locally(real):
    """test_slurm.py has the other answer."""
    assert real["runs_locally"] is True


def test_cap(real):
    steps = re.findall(r"^(localrule run_trial|Finished jobid.*run_trial)", real["output"], re.M)
    assert [step[0] for step in steps] == ["l", "F", "l", "F"]
    assert "machine=" in re.search("Provided resources: .*", real["output"])[0]


def test_stop_limiting_the_job_rate(real):
    assert real["stop_limiting_the_job_rate"] is None
    assert "LIMITED False" in real["output"]


def test_run_snakemake(tmp_path):
    code = "from tickbench.workflow.engine import *; run_snakemake(['--list-rules'])"
    listed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert "run_trial" in listed.split()


def test_each_method_has_its_test():
    methods = {f"test_{name}" for name in vars(Engine) if not name.startswith("_")}
    assert methods and methods <= globals().keys()


def test_no_other_file_reaches_into_snakemake():
    files = [*paths.PACKAGE.rglob("*.py"), *paths.WORKFLOW.glob("rules/*")]
    reaching = re.compile(
        r"(?<![\w.])workflow\.(?!is_running|status)\w|(from|import) snakemake(?!\.utils )"
    )
    texts = {file.name: file.read_text("utf-8") for file in [*files, paths.WORKFLOW / "Snakefile"]}
    assert [name for name, text in texts.items() if reaching.search(text)] == ["engine.py"]


def test_the_linter_wants_only_what_no_job_of_ours_can_have(project):
    """Jobs run in the Python that started the workflow, so no rule has a conda environment."""
    found = project.call("snakemake", "--lint", code=1)
    assert set(re.findall(r"^ +\* (.*):$", found, re.M)) == {
        "Specify a conda environment or container for each rule."
    }


def test_the_oldest_snakemake_that_is_allowed(tmp_path):
    """It runs these tests and those of the rules. The environment itself has the newest."""
    needs = tomllib.loads((paths.WORKFLOW / "pyproject.toml").read_text())["project"][
        "dependencies"
    ]
    (oldest,) = re.findall(r"snakemake>=([\d.]+)", " ".join(needs))
    install = [BIN / "pip", "install", "--quiet", "--target", tmp_path]
    subprocess.run([*install, f"snakemake=={oldest}"], check=True)
    places = filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])
    options = {"env": os.environ | {"PYTHONPATH": os.pathsep.join(places)}, "cwd": paths.WORKFLOW}
    assert oldest in subprocess.check_output([BIN / "snakemake", "--version"], text=True, **options)
    files = ["tests/workflow/test_engine.py", "tests/workflow/test_rules.py"]
    subprocess.run([BIN / "pytest", "-q", "-k", "not oldest", *files], check=True, **options)
