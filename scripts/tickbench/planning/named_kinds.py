"""The kind that an entry of `experiments` names."""

from pathlib import Path

from tickbench.base.document import Document, Place
from tickbench.base.errors import UserError, suggest
from tickbench.kinds.kind import Kind
from tickbench.kinds.registry import KINDS, is_own, load_own
from tickbench.trials.trial import OwnKind

KERNELS = "kernels"
"""The `kind` of an entry that has benchmarks in place of trials."""


def named_kind(document: Document, place: Place, name: str) -> Kind:
    try:
        if is_own(name):
            return load_own(name, _folder_of(document, place))
        if name not in KINDS:
            raise UserError(f"unknown kind '{name}'. {suggest(name, [*KINDS, KERNELS])}")
    except UserError as error:
        raise document.error((*place, "kind"), str(error)) from None
    return KINDS[name]


def outline_of(document: Document, place: Place, name: str) -> OwnKind | None:
    if not is_own(name):
        return None
    kind = named_kind(document, place, name)
    return OwnKind(
        folder=_folder_of(document, place),
        figures=kind.figures,
        primary=kind.measurement.primary,
        shown=kind.measurement.shown,
        is_check=kind.measurement.is_check,
        may_object=bool(kind.measurement.objection),
        is_at_hand=True,
    )


def _folder_of(document: Document, place: Place) -> Path:
    return document.folder_of((*place, "kind")).resolve()
