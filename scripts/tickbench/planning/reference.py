"""Makes the JSON schema and the reference page from the models. Run it with `make reference`."""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from tickbench.base import paths
from tickbench.kinds import KINDS
from tickbench.kinds.behaviour.params import Scenario
from tickbench.planning import models
from tickbench.servers import settings as server_models
from tickbench.servers.builds.settings import Recipe, Source
from tickbench.servers.downloads.requests import Apis
from tickbench.servers.status_settings import Status

_SECTIONS: dict[str, type[BaseModel]] = {
    "Top level": models.Config,
    "`servers.NAME`": server_models.ServerSettings,
    "`servers.NAME.source`": Source,
    "`servers.NAME.docker`": server_models.Docker,
    "`servers.NAME.protocol`": server_models.OwnProtocol,
    "`servers.NAME.status`": Status,
    "`experiments`": models.ExperimentSettings,
    **{f"`params` and `matrix` of kind `{name}`": kind.params for name, kind in KINDS.items()},
    "One of a `behaviour` experiment's `scenarios`": Scenario,
    "`experiments` of kind `kernels`": models.KernelSettings,
    "`published`": models.Published,
    "`published.runs`": models.PublishedRuns,
    "`checks`": models.Checks,
    "`limits`": models.Limits,
    "`apis`": Apis,
    "`server_types.NAME`": server_models.ServerType,
    "A type's `download`": server_models.Download,
    "A type's `recipe`": Recipe,
    "A type's `first_starts`": server_models.FirstStart,
    "A type's `addons`": server_models.Addons,
    "A type's `threads` and `chunk_threads`": server_models.Knob,
}


def schema() -> dict[str, Any]:
    """For editors. tickbench itself also takes quoted numbers, and words in any letter case."""
    _, generated = models_json_schema([(model, "validation") for model in _SECTIONS.values()])
    definitions = generated["$defs"]

    def refer(model: type[BaseModel]) -> dict[str, str]:
        return {"$ref": f"#/$defs/{model.__name__}"}

    top = definitions.pop("Config")
    for key, model in (
        ("servers", server_models.ServerSettings),
        ("server_types", server_models.ServerType),
    ):
        top["properties"][key]["additionalProperties"] = refer(model)
        del definitions[model.__name__]["required"]  # they may be inherited
    del definitions[Recipe.__name__]["required"]
    top["properties"]["experiments"]["items"] = {
        "anyOf": [refer(models.ExperimentSettings), refer(models.KernelSettings)]
    }
    experiment = definitions["ExperimentSettings"]
    experiment["properties"]["kind"]["enum"] = list(KINDS)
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
            meaning = " ".join((field.description or "").split())
            rows.append(f"| `{field.alias or name}` | {shown} | {meaning} |")
        note = [f"{model.__doc__}"] if inherited else []
        parts += [f"## {title}", *note, "\n".join(rows)]
    return "\n\n".join(parts) + "\n"


def generated_files() -> dict[str, str]:
    return {
        "config/schema.json": json.dumps(schema(), indent=1) + "\n",
        "docs/config-reference.md": reference(),
    }


if __name__ == "__main__":
    for name, content in generated_files().items():
        paths.write_atomically(paths.WORKFLOW / name, content)
