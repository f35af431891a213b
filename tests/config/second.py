"""config/memory-study.yaml at its small scale, from checkouts to summary, under the real Wrangler.

    python -m tests.config.second FOLDER [--only EXPERIMENT]

A small Worker of ours stands in for Pumpkin, so no figure means anything.
"""

import sys
from pathlib import Path

from tests.project import Project
from tests.stand_ins.workers import checkout_maker
from tickbench.base import paths
from tickbench.servers.tools import NODE, build_environment

STUDY = [paths.WORKFLOW / "config" / f"memory-study{scale}.yaml" for scale in ("", "-small")]


def study_on_stand_ins(folder):
    """Gives a project, and the arguments that choose its config."""
    make = checkout_maker()
    project = Project(folder, **build_environment(NODE))
    make(project.folder / "checkouts/baseline")
    make(project.folder / "checkouts/optimised", MIB_PER_PLAYER="1", SAVE_TIME="saved_at")
    return project, ["--configfile", *map(str, STUDY), "--config", "limits={quiet: 0}"]


def main(folder, *arguments):
    project, config = study_on_stand_ins(Path(folder).resolve())
    workflow = project.start("tickbench", "run", *arguments, *config)
    sys.stdout.writelines(workflow.stdout)
    sys.exit(workflow.wait() or any(row["status"] != "ok" for row in project.table()))


if __name__ == "__main__":
    main(*sys.argv[1:])
