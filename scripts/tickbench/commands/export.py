"""`tickbench export`: results as a small zip file that is safe to pass on."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from tickbench.analysis.results import Results
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.base.words import number, plural, printable
from tickbench.commands.stored import opened, run_in
from tickbench.report.authorship import is_our_export, require_replaceable
from tickbench.report.bundle import Bundle
from tickbench.system.exclusive import machine_lock


def export(
    results: Annotated[
        Path, typer.Argument(help="A results folder, or a zip file of one.")
    ] = paths.RESULTS,
    out: Annotated[Path, typer.Option(help="The zip file to write.")] = Path(
        "tickbench-export.zip"
    ),
) -> None:
    """Write the results without paths, names or addresses, and with a config that repeats them."""
    if out.suffix.lower() != ".zip" or out.resolve() == results.resolve():
        raise UserError(f"--out should name a new .zip file, but is {out}.")
    require_replaceable(out, is_our_export)
    with opened(results) as root, machine_lock(), tempfile.TemporaryDirectory() as name:
        run, folder = run_in(root), Path(name, "bundle")
        found = Results(run.plan)
        Bundle(run, found).write(folder)
        _require_the_same(found, Results(run_in(folder / paths.RESULTS).plan))
        packed = Path(shutil.make_archive(str(folder), "zip", folder))
        paths.write_atomically(out, packed.read_bytes())
    size, trials = number(out.stat().st_size / 1e6), plural(len(found.counted), "trial")
    print(printable(f"Wrote {out}: {trials} in {size} MB."))
    print("'tickbench report' and 'tickbench compare' read it, and its config repeats the run.")


def _require_the_same(original: Results, bundled: Results) -> None:
    """Cleaning edits the evidence, so every figure is derived again from what is passed on."""
    again = {each.address: (each.status, each.assessment.figures) for each in bundled.outcomes}
    for each in original.outcomes:
        if again.get(each.address) != (each.status, each.assessment.figures):
            raise UserError(
                f"Cleaning would change the figures of {each.trial.id}, so nothing was written. "
                "Pass on report.html instead."
            )
