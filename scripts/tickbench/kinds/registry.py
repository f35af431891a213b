"""Finding kinds: each folder beside this file is one, and `module:NAME` is a user's own."""

import functools
import importlib.util
import pkgutil
import re
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import ConfigDict, model_validator

from tickbench.base.digests import digest_of
from tickbench.base.errors import UserError, described
from tickbench.base.settings import Settings
from tickbench.kinds.kind import Kind
from tickbench.trials.trial import Experiment, OwnKind, Trial

KINDS: dict[str, Kind] = {
    folder.name: import_module(f"{__package__}.{folder.name}").KIND
    for folder in pkgutil.iter_modules([str(Path(__file__).parent)])
    if folder.ispkg
}
_OWN = re.compile(r"(\w[\w-]*(?:\.\w+)*?)(?:\.py)?: *(\w+)")


def kind_name(typed: object) -> object:
    """A kind's name as typed: ours in any letter case, and a user's as Python spells it."""
    if not isinstance(typed, str):
        return typed
    own = _OWN.fullmatch(typed.strip())
    return f"{own[1]}:{own[2]}" if own else typed.strip().lower()


def is_own(name: str) -> bool:
    return bool(_OWN.fullmatch(name))


def kind_of(experiment: Experiment) -> Kind:
    if not (own := experiment.own_kind):
        if experiment.kind not in KINDS:
            raise UserError(f"The kind '{experiment.kind}' needs a newer tickbench.")
        return KINDS[experiment.kind]
    return load_own(experiment.kind, own.folder) if own.is_at_hand else _outlined(own)


def params_of(trial: Trial) -> Any:
    return kind_of(trial.experiment).params.model_validate(trial.params)


def load_own(name: str, folder: Path | None) -> Kind:
    """Loads a user's kind from a file in `folder`, or else from an installed package."""
    module, _, attribute = name.partition(":")
    found = own_module(module, folder)
    if not isinstance(kind := getattr(found, attribute, None), Kind):
        known = ", ".join(key for key, value in vars(found).items() if isinstance(value, Kind))
        raise UserError(f"{found.__file__} has no Kind '{attribute}'. It has: {known or 'none'}.")
    if not (isinstance(kind.params, type) and issubclass(kind.params, Settings)):
        raise UserError(f"The params of {name} should be a subclass of tickbench.kinds.Settings.")
    return kind


@functools.cache
def own_module(module: str, folder: Path | None) -> ModuleType:
    file = folder and folder / f"{module}.py"
    if folder and str(folder) not in sys.path:
        sys.path.append(str(folder))  # last, so that its files shadow no library
    try:
        if not file or not file.is_file():
            return import_module(module)
        spec = importlib.util.spec_from_file_location(f"own_kind_{digest_of(file)}", file)
        assert spec and spec.loader
        loaded = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(loaded)
        return loaded
    except (Exception, SystemExit) as error:  # it is the user's code
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            beside = f"no file {file}, and " if file else ""
            raise UserError(f"there is {beside}no installed module '{module}'.") from None
        raise UserError(f"{module} cannot be loaded: {described(error)}") from None


def fault_in(experiment: Experiment, doing: str, error: BaseException) -> UserError:
    whose = f"the kind {experiment.kind}" if experiment.own_kind else "tickbench"
    next_step = "Mend it" if experiment.own_kind else "Please report it"
    return UserError(
        f"A fault in {whose}, and not in the trial, stopped it from {doing}: {described(error)}. "
        f"{next_step}. All evidence is kept."
    )


class _AnyParams(Settings):
    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        return data


def _outlined(own: OwnKind) -> Kind:
    """A stand-in for a user's kind that is not here. It can only show the stored figures."""

    def absent(*_: object) -> Any:
        raise UserError("its kind is not installed here, and left no figures for it")

    unchecked = "its kind is not installed here, so what the servers did was not compared"
    return Kind(
        params=_AnyParams,
        procedure=absent,
        assess=absent,
        primary=own.primary,
        shown=own.shown,
        figures=own.figures,
        is_check=own.is_check,
        doubt=lambda params, baseline: unchecked if own.may_object else None,
        note="Its kind is not installed here. These are the figures that it last derived.",
    )
