"""A plan, and the record of an attempt, with only what may be passed on."""

import contextlib
import functools
import re
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from tickbench.base.settings_files import flattened
from tickbench.kinds.registry import kind_of
from tickbench.planning.plan import KernelWorld, Plan
from tickbench.planning.sources import Sources
from tickbench.report.sharing.harmless import words_of_model
from tickbench.report.sharing.lines import GAP
from tickbench.report.sharing.values import Values
from tickbench.servers.downloads.requests import Apis
from tickbench.servers.properties import PROPERTIES_FILE
from tickbench.servers.server import Server
from tickbench.servers.settings import ServerSettings
from tickbench.servers.type_settings import ServerType
from tickbench.trials.identity import Identity
from tickbench.trials.trial import Experiment

_Model = TypeVar("_Model", bound=BaseModel)
_PROPERTIES = "properties"
_FILE_AND_KEY = re.compile(r"files\.(.+?\.(?i:ya?ml|toml|json|properties))\.(.+)")
_CHOSEN_APART = {"contents", "pack", "settings", "type", "overrides", "variant"}
_PLAIN_OVERRIDES = {"repeats", "accept_eula", "checks", "limits"}
_NAMED_CHANGES = {"commit", "lastly without"}


def values_for(plan: Plan) -> Values:
    names = {*plan.servers, *(each.name for each in plan.experiments)}
    # A config's label names a folder, and spells out the plain values of its matrix.
    for experiment in plan.experiments:
        for label, params in experiment.configs.items():
            values = (str(params.get(axis)) for axis in experiment.axes)
            names |= {value for value in values if value in label}
    variants = filter(None, (server.variant for server in plan.servers.values()))
    tuned = (axis for variant in variants for axis in variant.changes)
    return Values(names, {re.sub(f"^{_PROPERTIES}:", f"{PROPERTIES_FILE}:", it) for it in tuned})


def chosen_plan(plan: Plan, values: Values) -> Plan:
    """The harmless part of a plan. A user's kind keeps its parameters, for its verdicts."""
    return plan.changed(
        servers={name: chosen_server(each, values) for name, each in plan.servers.items()},
        experiments=[e if e.own_kind else chosen_experiment(e, values) for e in plan.experiments],
        kernels=[
            each.model_copy(update={"world": each.world and Path(values.path(str(each.world)))})
            for each in plan.kernels
        ],
        kernel_worlds={name: _world(each, values) for name, each in plan.kernel_worlds.items()},
        benchmarks={
            stem: each.model_copy(update={"world": each.world and _world(each.world, values)})
            for stem, each in plan.benchmarks.items()
        },
        sources=_sources(plan.sources, values),
        apis=Apis(),
    )


def chosen_server(server: Server, values: Values) -> Server:
    for patch in server.settings.patches or []:
        values.path(patch, is_named=True)
    contents = {values.path(path): digest for path, digest in server.contents.items()}
    stored = server.model_dump(mode="json", by_alias=True)
    data = values.fields(
        {key: it for key, it in stored.items() if key not in _CHOSEN_APART}, "server"
    )
    data |= {
        "contents": contents,
        "pack": stored["pack"],
        "settings": _with_files(stored["settings"], ServerSettings, values),
        "type": _with_files(stored["type"], ServerType, values),
        "overrides": [_override(each, values) for each in stored["overrides"]],
    }
    if variant := stored["variant"]:
        changes = dict(_change(axis, it, values) for axis, it in variant["changes"].items())
        data["variant"] = variant | {"changes": changes}
    chosen = _valid(Server, data)
    # The key of a download follows from its address.
    keys = {
        old.key: new.key
        for old, new in zip(
            [server.jar, *server.addons], [chosen.jar, *chosen.addons], strict=False
        )
        if old and new and not isinstance(old, Path) and not isinstance(new, Path)
    }
    chosen.artifacts = {keys.get(key, key): each for key, each in chosen.artifacts.items()}
    return chosen


def chosen_params(experiment: Experiment, params: dict[str, Any], values: Values) -> dict[str, Any]:
    model: type[BaseModel] = kind_of(experiment).params
    words = functools.partial(words_of_model, model)
    if experiment.own_kind:
        return dict(values.fields(params, words=words))
    rest = {key: it for key, it in params.items() if key != "choices"}
    chosen = dict(values.fields(rest, "params", words))
    if recipes := chosen.get("recipes"):
        chosen["recipes"] = {values.load(name): recipe for name, recipe in recipes.items()}
    if "choices" in params:
        chosen["choices"] = {
            name: _choices(name, given, values) for name, given in params["choices"].items()
        }
    return chosen


def chosen_identity(identity: Identity, experiment: Experiment, values: Values) -> Identity:
    server: dict[str, Any] = {}
    for key, value in identity.server.items():
        if key.startswith(f"{_PROPERTIES}."):
            own = values.settings(PROPERTIES_FILE, {key.partition(".")[2]: value})
            server |= {f"{_PROPERTIES}.{name}": it for name, it in own.items()}
        elif found := _FILE_AND_KEY.fullmatch(key):
            own = values.settings(found[1], {found[2]: value})
            server |= {f"files.{found[1]}.{name}": it for name, it in own.items()}
        else:
            server |= values.fields({key: value}, "identity", lambda: words_of_model(ServerType))
    method = {
        key: [*map(values.key, it)] if key == "settings put back" else it
        for key, it in identity.method.items()
    }
    params = chosen_params(experiment, identity.params, values)
    return Identity(params=params, server=server, method=method)


def chosen_experiment(experiment: Experiment, values: Values) -> Experiment:
    configs = {k: chosen_params(experiment, it, values) for k, it in experiment.configs.items()}
    return experiment.model_copy(update={"configs": configs})


def _with_files(stored: dict[str, Any], model: type[BaseModel], values: Values) -> dict[str, Any]:
    rest = {key: it for key, it in stored.items() if key not in ("files", _PROPERTIES)}
    chosen = dict(values.fields(rest, "server", lambda: words_of_model(model)))
    if files := stored.get("files"):
        chosen["files"] = {file: values.settings(file, keys) for file, keys in files.items()}
    if properties := stored.get(_PROPERTIES):
        chosen[_PROPERTIES] = values.settings(PROPERTIES_FILE, properties)
    return chosen


def _override(stored: dict[str, Any], values: Values) -> dict[str, Any]:
    file, key = stored["file"], stored["key"]
    both = {when: values.setting(file, key, stored[when]) for when in ("was", "now")}
    return stored | both | {"key": values.key(key)}


def _change(axis: str, value: str, values: Values) -> tuple[str, str]:
    file, is_in_a_file, key = axis.partition(": ")
    if is_in_a_file:
        named = PROPERTIES_FILE if file == _PROPERTIES else file
        return f"{file}: {values.key(key)}", values.setting(named, key, value)
    return axis, value if axis in _NAMED_CHANGES else _choices(axis, value, values)


def _choices(name: str, given: Any, values: Values) -> Any:
    """The harmless form of `tune`'s choices: values by key, or flags, counts or sizes."""
    if isinstance(given, list):
        return [_choices(name, each, values) for each in given]
    if isinstance(given, dict):
        file = PROPERTIES_FILE if name == _PROPERTIES else name
        return {
            values.key(key): [values.setting(file, key, each) for each in choices]
            for key, choices in flattened(given).items()
        }
    if not isinstance(given, str) or re.fullmatch(r"(?i)\d{1,7} ?[MG]?B?|all|keep", given):
        return given
    return " ".join(map(values.flag, re.split(r"\s+(?=-[XD])", given.strip())))


def _world(world: KernelWorld, values: Values) -> KernelWorld:
    if not world.regions:
        return world
    place = values.path(world.name)
    return world.model_copy(update={"name": place, "regions": Path(place)})


def _sources(sources: Sources, values: Values) -> Sources:
    def shown(file: Path) -> Path:
        with contextlib.suppress(ValueError):
            file = file.relative_to(Path.cwd())
        return Path(GAP, file.name) if file.is_absolute() or ".." in file.parts else file

    def hidden(value: Any) -> Any:
        """Hides every value, since even a number may be a server's password."""
        if isinstance(value, dict):
            return {values.key(key): hidden(each) for key, each in value.items()}
        return [*map(hidden, value)] if isinstance(value, list) else values.text(str(value))

    overrides = {
        key: it if key in _PLAIN_OVERRIDES else hidden(it) for key, it in sources.overrides.items()
    }
    files = [*map(shown, sources.files)]
    return sources.model_copy(update={"files": files, "overrides": overrides})


def _valid(model: type[_Model], data: dict[str, Any]) -> _Model:
    """Builds the model without the keys whose `hidden-N` is no valid value."""
    while True:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            holder, key, value = None, "", data
            for part in error.errors()[0]["loc"]:
                if isinstance(value, dict) and part in value:
                    holder, key, value = value, str(part), value[str(part)]
            if holder is None:
                raise
            del holder[key]
