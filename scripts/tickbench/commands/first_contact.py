"""`make first-contact`: `tickbench doctor` on each server of a config, and one table of them."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from tickbench.base import paths
from tickbench.base.errors import UserError, explain
from tickbench.base.words import printable
from tickbench.kinds.section import Table
from tickbench.planning.planner import make_plan
from tickbench.planning.sources import Sources
from tickbench.report.markdown import block_of

_CONFIG = paths.WORKFLOW / "config/first-contact.yaml"
_DOCTOR = [sys.executable, "-P", "-c", "from tickbench.cli import main; main()", "doctor"]
_HELD, _FAILED = "held", "FAILED"
_LONGEST_FAILURE = 300


def first_contact(
    accept_eula: Annotated[bool, typer.Option(help="You agree to Minecraft's EULA.")] = False,
    configfile: Annotated[list[Path] | None, typer.Option(help="Changes to the servers.")] = None,
) -> None:
    """Try the real servers. The table goes to standard output, and the rest to standard error."""
    if not accept_eula:
        raise UserError(
            "This downloads and runs Mojang's server. Read https://aka.ms/MinecraftEULA and, if "
            "you agree, run: make first-contact ACCEPT_EULA=true"
        )
    with tempfile.TemporaryDirectory(prefix="tickbench-") as folder:
        (agreement := Path(folder, "eula.yaml")).write_text("accept_eula: true\n", encoding="utf-8")
        files = [_CONFIG, *(file.resolve() for file in configfile or []), agreement]
        rows = [
            [name, server.settings.type, server.minecraft, *_examine(name, files)]
            for name, server in make_plan(Sources(files=files)).servers.items()
        ]
    headings = ["server", "type", "Minecraft", "held", "failed", "the first failure"]
    print(block_of(Table(headings, rows)))
    if any(row[-1] for row in rows):
        raise typer.Exit(1)


def _examine(name: str, files: list[Path]) -> list[str]:
    """Examines one server in a process of its own, so that its failure spares the others."""
    print(f"Trying {name}", file=sys.stderr)
    options = [word for file in files for word in ("--configfile", str(file))]
    done = subprocess.run(
        [*_DOCTOR, name, *options], capture_output=True, encoding="utf-8", errors="replace"
    )
    print(printable(done.stderr + done.stdout), file=sys.stderr)
    lines = done.stdout.splitlines()
    held = [line for line in lines if line.startswith(_HELD)]
    failed = [line.removeprefix(_FAILED).strip() for line in lines if line.startswith(_FAILED)]
    if done.returncode and not failed:
        failed = done.stderr.splitlines()[-1:] or [f"the doctor exited with {done.returncode}"]
    return [str(len(held)), str(len(failed)), "".join(failed[:1])[:_LONGEST_FAILURE]]


if __name__ == "__main__":
    try:
        typer.run(first_contact)
    except (UserError, OSError) as error:
        sys.exit(explain(error))
