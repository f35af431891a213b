"""Each use of Snakemake's internals, in a workflow that uses nothing else of tickbench.

When one fails after an upgrade of Snakemake, mend the method of `Engine` that it is named after.
"""

import json
import re
import subprocess
import sys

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
started = []
probe("before_the_dag", lambda: probe("runs_jobs"))
if config.get("hush"):
    probe("hush", lambda: bool(started), lambda: print("IDLE"))
probe("share_with_commands", "WORD", "shared")
probe("cap", "machine", 1)

def forced(wildcards):
    probe("force", ["old"])
    return ["old", "a.new", "b.new"]

rule gather:
    input: forced

rule remake:
    output: "old"
    shell: "echo {WORD} > {output}"

rule run_trial:
    output: "{name}.new"
    resources: machine=1, size=lambda wildcards: print("SIZED") or 1
    shell: "echo {WORD} > {output}"

probe("keep_local_all_but", "run_trial")
if config.get("alike"):
    probe("size_jobs_alike", "run_trial")

onstart:
    started.append(True)
    probe("runs_locally")
    probe("stop_limiting_the_job_rate")
    parts = vars(workflow.scheduler).values()
    print("LIMITED", any("Limiter" in type(each).__name__ for each in parts))
"""
OUTER = """\
module inner:
    snakefile: "probe.smk"

use rule * from inner as inner_*

print("LOCAL", sorted(workflow._localrules))
"""


def probed(folder, snakefile, *arguments):
    for name, text in {"probe.smk": PROBE, "outer.smk": OUTER, "c.yaml": "a: 1", "old": ""}.items():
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


def test_before_the_dag(real):
    assert real["output"].index('"runs_jobs"') < real["output"].index("Building DAG")


def test_runs_jobs(real, dry_module, tmp_path):
    drawn = probed(tmp_path, "probe.smk", "--dag")
    assert [each["runs_jobs"] for each in (real, dry_module, drawn)] == [True, False, False]


def test_is_in_job(real, tmp_path):
    on_node = probed(tmp_path, "probe.smk", "-j1", "--mode", "remote", "--list-rules")
    assert (real["is_in_job"], on_node["is_in_job"]) == (False, True)


def test_is_verbose(real, tmp_path):
    told = probed(tmp_path, "probe.smk", "--verbose", "--list-rules")
    assert (real["is_verbose"], told["is_verbose"]) == (False, True)


def test_hush(real, tmp_path):
    busy, idle = (probed(tmp_path, "probe.smk", "a.new", "-j1", "--config", "hush=1") for _ in "12")
    for words in ("Building DAG", "Job stats", "Provided cores", "localrule", "Complete log"):
        assert (words in real["output"], words in busy["output"]) == (True, False), words
    assert ("IDLE" in busy["output"], "IDLE" in idle["output"]) == (False, True)


def test_runs_locally(real):
    """test_slurm.py has the other answer."""
    assert real["runs_locally"] is True


def test_share_with_commands(dry_module, tmp_path):
    assert "echo shared > a.new" in dry_module["output"]
    probed(tmp_path, "outer.smk", "a.new", "-j1")
    assert (tmp_path / "a.new").read_text().strip() == "shared"


def test_cap(real):
    steps = re.findall(r"^(localrule run_trial|Finished jobid.*run_trial)", real["output"], re.M)
    assert [step[0] for step in steps] == ["l", "F", "l", "F"]
    assert "machine=" in re.search("Provided resources: .*", real["output"])[0]


def test_keep_local_all_but(dry_module):
    assert dry_module["keep_local_all_but"] is None
    assert "LOCAL ['inner_gather', 'inner_remake']" in dry_module["output"]


def test_size_jobs_alike(dry_module, tmp_path):
    alike = ["-n", "--config", "alike=1"]
    once = probed(tmp_path, "probe.smk", *alike)
    assert (once["output"].count("SIZED"), dry_module["output"].count("SIZED")) == (1, 2)
    assert once["output"].count("size=1") == 2
    own = probed(tmp_path, "probe.smk", "--set-resources", "run_trial:runtime=5", *alike)
    assert own["output"].count("SIZED") == 2


def test_stop_limiting_the_job_rate(real):
    assert real["stop_limiting_the_job_rate"] is None
    assert "LIMITED False" in real["output"]


def test_force(real):
    assert (real["folder"] / "old").read_text().strip() == "shared"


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


def test_every_rule_has_a_log():
    text = "".join(file.read_text("utf-8") for file in paths.WORKFLOW.glob("rules/*.smk"))
    rules = re.split(r"^(?:rule|checkpoint) ", text, flags=re.MULTILINE)[1:]
    assert len(rules) == 6
    assert all("\n    log:" in rule and "{JOB} {log} " in rule for rule in rules)
