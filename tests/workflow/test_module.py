import pytest
import yaml

from tests.project import BIN, load, run_to_end

pytestmark = pytest.mark.slow
SNAKEFILE = """\
from tickbench.paths import WORKFLOW

configfile: "config/config.yaml"

module bench:
    snakefile: str(WORKFLOW / "Snakefile")
    config: {"configfile": "bench.yaml", "limits": {"quiet": 0}}

use rule * from bench as bench_*

rule publish:
    default_target: True
    input: rules.bench_write_summary.output[0]
    output: config["published"]
    run:
        import shutil
        shutil.copyfile(input[0], output[0])
"""
HANDLERS = """
onstart:
    bench.onstart()

onsuccess:
    bench.onsuccess()

onerror:
    bench.onerror()
"""


def test_another_workflow_uses_it_beside_its_own_config(project):
    def snakemake(text):
        (project.folder / "Snakefile").write_text(text)
        command = [BIN / "snakemake", "-j1", "--config", "unknown_to_tickbench=1"]
        return run_to_end(command, project.folder)

    (project.folder / "config").mkdir()
    (project.folder / "config/config.yaml").write_text("published: site.md")
    experiment = load("e", ["squid"], client="light")
    config = {"servers": {"squid": {"type": "flying-squid"}}, "experiments": [experiment]}
    (project.folder / "bench.yaml").write_text(yaml.safe_dump(config))

    code, output = snakemake(SNAKEFILE)
    assert code == 1
    assert "must call its handlers" in output

    code, output = snakemake(SNAKEFILE + HANDLERS)
    assert code == 0, output
    assert "Of 1 trial: 1 ok" in (project.folder / "site.md").read_text(encoding="utf-8")
    assert "1 of 1 trials finished" in project.call("tickbench", "status")
    assert "Pending until the workflow next runs: 1" in project.call("tickbench", "retry", "e")
    assert "0 of 1 trials finished" in project.call("tickbench", "status")
