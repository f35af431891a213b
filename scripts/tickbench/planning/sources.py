"""Which files and overrides make up a config, and how to name them on a command line."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from tickbench.base import paths
from tickbench.base.document import Document, read_document
from tickbench.base.words import command_line


class Sources(BaseModel):
    files: list[Path] = []
    overrides: dict[str, Any] = {}
    as_module: bool = False
    """Whether another workflow uses ours, and so owns config/config.yaml and the command line."""
    only: list[str] | None = None
    """The experiments that `--only` names. Then the others need not have their files."""

    @classmethod
    def of_module(cls, config: Mapping[str, Any]) -> "Sources":
        """The sources of a module's config: `configfile` names our file,
        and other keys override it."""
        overrides = dict(config)
        file = overrides.pop("configfile", None)
        return cls(files=[Path(str(file))] if file else [], overrides=overrides, as_module=True)

    def read(self) -> Document:
        # A folder made by `tickbench init` has its own default config.
        default = paths.OWN_CONFIG
        if self.as_module or not default.exists():
            default = paths.WORKFLOW / default
        document = read_document(paths.WORKFLOW / "config" / "server-types.yaml")
        for file in [default, *self.files]:
            _overlay(document, read_document(file))
        for key, value in self.overrides.items():
            if isinstance(value, dict) and isinstance(document.data.get(key), dict):
                document.overlay(Document({key: value}))
            else:
                document.origins = {
                    place: origin
                    for place, origin in document.origins.items()
                    if place[:1] != (key,)
                }
                _overlay(document, Document({key: value}, {(key,): "--config"}))
        return document

    def arguments(self) -> list[str]:
        """Snakemake's arguments for this config.
        They go last, or it reads what follows as a file."""
        files = ["--configfile", *map(_as_typed, self.files)] if self.files else []
        pairs = [f"{key}={_as_yaml(value)}" for key, value in self.overrides.items()]
        return files + (["--config", *pairs] if pairs else [])

    def file_options(self) -> list[str]:
        """The `--configfile` options for `tickbench retry`,
        which takes the last run's overrides."""
        files = [] if self.overrides or self.as_module or self.only else self.files
        return [word for file in files for word in ("--configfile", _as_typed(file))]

    def run_command(self, target: Path) -> str:
        if self.as_module:
            return command_line(["snakemake", "-j1", target.as_posix()])
        in_checkout = Path.cwd().resolve() == paths.WORKFLOW
        program = ["snakemake", "-j1"] if in_checkout else ["tickbench", "run"]
        if self.only:
            program = ["tickbench", "run", "--only", target.relative_to(paths.TRIALS).parts[0]]
        return command_line([*program, target.as_posix(), *self.arguments()])


def _overlay(document: Document, later: Document) -> None:
    if "experiments" in later.data:
        document.data.pop("amend", None)  # it was about the list that is now replaced
    document.overlay(later)


def _as_typed(file: Path) -> str:
    here = Path.cwd()
    return (file.relative_to(here) if file.is_relative_to(here) else file).as_posix()


def _as_yaml(value: object) -> str:
    flow = yaml.safe_dump([value], default_flow_style=True, width=sys.maxsize)
    return flow.strip()[1:-1]
