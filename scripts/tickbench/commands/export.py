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
from tickbench.report.bundle import write_bundle
from tickbench.report.sharing.results import SharedResults
from tickbench.system.exclusive import between_jobs_of
from tickbench.trials.outcome import Outcome
from tickbench.trials.trial import Experiment


def export(
    results: Annotated[
        Path, typer.Argument(help="A results folder, or a zip file of one.")
    ] = paths.RESULTS,
    out: Annotated[Path, typer.Option(help="The zip file to write.")] = Path(
        "tickbench-export.zip"
    ),
) -> None:
    """Write the results with only what is known to be harmless, and a config that repeats them."""
    if out.suffix.lower() != ".zip" or out.resolve() == results.resolve():
        raise UserError(f"--out should name a new .zip file, but is {out}.")
    require_replaceable(out, is_our_export)
    with opened(results) as root, between_jobs_of(root), tempfile.TemporaryDirectory() as name:
        run, folder = run_in(root), Path(name, "bundle")
        found = Results(run.plan)
        write_bundle(run, SharedResults.of(found), folder)
        bundled = run_in(folder / paths.RESULTS).plan
        for own, theirs in zip(run.plan.experiments, bundled.experiments, strict=True):
            if own.own_kind and theirs.own_kind and _lies_beside_its_config(own):
                theirs.own_kind.is_at_hand = False  # as for whoever gets the export
        _require_the_same(found, Results(bundled))
        packed = Path(shutil.make_archive(str(folder), "zip", folder))
        paths.write_atomically(out, packed.read_bytes())
    size, trials = number(out.stat().st_size / 1e6), plural(len(found.counted), "trial")
    print(printable(f"Wrote {out}: {trials} in {size} MB."))
    print("'tickbench report' and 'tickbench compare' read it, and its config repeats the run.")


def _lies_beside_its_config(experiment: Experiment) -> bool:
    folder = experiment.own_kind and experiment.own_kind.folder
    return bool(folder and (folder / f"{experiment.kind.partition(':')[0]}.py").is_file())


def _require_the_same(original: Results, bundled: Results) -> None:
    """Refuses an export whose figures differ from the original's, since hiding edits evidence."""

    def basis(outcome: Outcome) -> object:
        found = outcome.assessment
        wordless = found.model_dump(exclude={"problems", "warnings", "unworked"})
        return outcome.status, len(found.unworked), wordless

    again = {each.address: basis(each) for each in bundled.outcomes}
    for each in original.outcomes:
        if again.get(each.address) != basis(each):
            raise UserError(
                f"The figures of {each.trial.id} rest on text that an export hides, so nothing "
                "was written. Pass on report.html instead."
            )
