"""Makes the JSON schema and the reference page from the models. Run it with `make reference`."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from tickbench.base import paths
from tickbench.base.settings import Settings
from tickbench.kinds.registry import KINDS
from tickbench.planning import models
from tickbench.servers import settings as server_models
from tickbench.servers import type_settings
from tickbench.servers.downloads.requests import Apis
from tickbench.servers.recipes import Recipe, Source
from tickbench.servers.status_settings import Status
from tickbench.trials.settings import Checks, Limits
from tickbench.trials.trial import Published, PublishedRuns

_SECTIONS: dict[str, type[BaseModel]] = {
    "Top level": models.Config,
    "`servers.NAME`": server_models.ServerSettings,
    "`servers.NAME.source`": Source,
    "`servers.NAME.docker`": server_models.Docker,
    "`servers.NAME.protocol`": server_models.OwnProtocol,
    "`servers.NAME.status`": Status,
    "`experiments`": models.ExperimentSettings,
    **{f"`params` and `matrix` of kind `{name}`": kind.params for name, kind in KINDS.items()},
    **{title: model for kind in KINDS.values() for title, model in kind.measurement.nested.items()},
    "`experiments` of kind `kernels`": models.KernelSettings,
    "`published`": Published,
    "`published.runs`": PublishedRuns,
    "`checks`": Checks,
    "`limits`": Limits,
    "`apis`": Apis,
    "`server_types.NAME`": type_settings.ServerType,
    "A type's `download`": type_settings.Download,
    "A type's `recipe`": Recipe,
    "A type's `first_starts`": type_settings.FirstStart,
    "A type's `addons`": type_settings.Addons,
    "A type's `threads` and `chunk_threads`": type_settings.Knob,
}


def _models(base: type[BaseModel]) -> Iterator[type[BaseModel]]:
    for model in base.__subclasses__():
        yield from [model] if model.__module__.startswith("tickbench.") else []
        yield from _models(model)


def _meanings(model: type[BaseModel]) -> dict[str, str]:
    """The docstring under each field, by its key. Pydantic would read them at every import."""
    found = {}
    for owner in reversed(model.__mro__[: model.__mro__.index(BaseModel)]):
        (definition,) = ast.parse(inspect.getsource(owner)).body
        assert isinstance(definition, ast.ClassDef)
        for pair in pairwise(definition.body):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = inspect.cleandoc(text)
    fields = model.model_fields
    return {fields[name].alias or name: text for name, text in found.items() if name in fields}


def schema() -> dict[str, Any]:
    """The JSON schema for editors. tickbench also takes quoted numbers, and any letter case."""
    _, generated = models_json_schema([(model, "validation") for model in _SECTIONS.values()])
    definitions = generated["$defs"]

    for model in (each for each in _models(Settings) if each.__name__ in definitions):
        keys = definitions[model.__name__]["properties"]
        for key, meaning in _meanings(model).items():
            keys[key] = dict(sorted((keys[key] | {"description": meaning}).items()))

    def refer(model: type[BaseModel]) -> dict[str, str]:
        return {"$ref": f"#/$defs/{model.__name__}"}

    top = definitions.pop("Config")
    for key, model in (
        ("servers", server_models.ServerSettings),
        ("server_types", type_settings.ServerType),
    ):
        top["properties"][key]["additionalProperties"] = refer(model)
        del definitions[model.__name__]["required"]  # they may be inherited
    del definitions[Recipe.__name__]["required"]
    top["properties"]["experiments"]["items"] = {
        "anyOf": [refer(models.ExperimentSettings), refer(models.KernelSettings)]
    }
    experiment = definitions["ExperimentSettings"]
    experiment["properties"]["kind"]["anyOf"] = [{"enum": list(KINDS)}, {"pattern": ".:."}]
    experiment["properties"]["matrix"]["additionalProperties"] = True
    experiment["allOf"] = []
    for name, kind in KINDS.items():
        definitions[kind.params.__name__].pop("required", None)  # they may be in the matrix
        axes = {"propertyNames": {"enum": list(kind.params.model_fields)}}
        experiment["allOf"].append(
            {
                "if": {"properties": {"kind": {"const": name}}},
                "then": {"properties": {"params": refer(kind.params), "matrix": axes}},
            }
        )
    return {**top, "title": "tickbench config", "$defs": definitions}


def reference() -> str:
    parts = [
        "# Config reference",
        "Made from the config's models by `make reference`. [config.md](config.md) has the rules "
        "and examples.",
    ]
    for title, model in _SECTIONS.items():
        rows = ["| key | default | meaning |", "| --- | --- | --- |"]
        meanings = _meanings(model)
        parents = (each for each in _SECTIONS.values() if each in model.__bases__)
        inherited = {name for parent in parents for name in parent.model_fields}
        for name, field in model.model_fields.items():
            if name in inherited:
                continue
            default = field.get_default(call_default_factory=True)
            shown = ""
            if field.is_required():
                shown = "required"
            elif default not in (None, "", [], {}) and not isinstance(default, BaseModel):
                shown = f"`{default if isinstance(default, str) else json.dumps(default)}`"
            meaning = " ".join(meanings.get(field.alias or name, "").split())
            rows.append(f"| `{field.alias or name}` | {shown} | {meaning} |")
        note = [f"{model.__doc__}"] if inherited else []
        parts += [f"## {title}", *note, "\n".join(rows)]
    return "\n\n".join(parts) + "\n"


def generated_files() -> dict[str, str]:
    return {
        "config/schema.json": json.dumps(schema(), indent=1) + "\n",
        "docs/reference/config-reference.md": reference(),
    }


if __name__ == "__main__":
    for name, content in generated_files().items():
        paths.write_atomically(paths.WORKFLOW / name, content)
