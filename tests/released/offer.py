"""What a release offers to programs, in a form that a later one can be held against."""

import zipfile
from pathlib import Path

import typer


def options_of(app):
    commands = typer.main.get_command(app).commands
    return {
        name: sorted(word for each in command.params for word in each.opts if word[0] == "-")
        for name, command in commands.items()
    }


def keys_of(schema):
    """Every key of the config's JSON schema, with its path. A kind's are under its name."""

    def below(node, path):
        if not isinstance(node, dict):
            return
        if "$ref" in node:
            yield from below(schema["$defs"][node["$ref"].rpartition("/")[2]], path)
        if "if" in node:
            yield from below(node["then"], f"{path}.{node['if']['properties']['kind']['const']}")
        for key, child in node.get("properties", {}).items():
            yield f"{path}.{key}"[1:]
            yield from below(child, f"{path}.{key}")
        others = [node.get("items"), node.get("additionalProperties")]
        for child in [*others, *node.get("anyOf", []), *node.get("allOf", [])]:
            yield from below(child, path)

    return set(below(schema, ""))


def make_placeholders(files):
    """For the files that its examples name."""
    for file in map(Path, files):
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".jar":
            zipfile.ZipFile(file, "w").close()
        else:
            file.write_text("{}")
            file.chmod(0o755)


def cells_of(plan):
    """How many trials, beside its long runs, each server has in each experiment."""
    names = [
        f"{trial.experiment.name}/{trial.server.name}"
        for trial in plan.trials.values()
        if not trial.is_long_run
    ]
    return {name: names.count(name) for name in dict.fromkeys(names)}
