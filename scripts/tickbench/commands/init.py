"""`tickbench init`: a folder to work in."""

import shutil
from pathlib import Path

from tickbench.base import paths
from tickbench.base.errors import UserError

_DATA_FILES = ("dialects.yaml", "profile-rules.yaml", "server-types.yaml")


def init(folder: Path) -> None:
    """Make a folder to work in, with the default config to edit."""
    target = folder / paths.OWN_CONFIG
    if target.exists():
        raise UserError(f"{target} exists already, and was left as it is.")
    target.parent.mkdir(parents=True, exist_ok=True)
    source = paths.WORKFLOW / "config"
    for file in [source / "schema.json", *sorted(source.rglob("*.yaml"))]:
        copy = target.parent / file.relative_to(source)
        if file.name not in _DATA_FILES and not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, copy)
    print(f"Wrote {target}. In {folder}, start with: tickbench run")
