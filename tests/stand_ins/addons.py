"""Jars that describe themselves as mods and plugins do, and hold no code."""

import json
from pathlib import Path

from tests.stand_ins.archives import zipped


def plugin(name, version="1.0", more="", file="plugin.yml"):
    return zipped({file: f"name: {name}\nversion: {version}\nmain: example.Main\n{more}\n"})


def mod(loader, name, version="1.0", **keys):
    if loader in ("fabric", "quilt"):
        return zipped({"fabric.mod.json": json.dumps({"id": name, "version": version} | keys)})
    file = "neoforge.mods.toml" if loader == "neoforge" else "mods.toml"
    return zipped({f"META-INF/{file}": f'[[mods]]\nmodId = "{name}"\nversion = "{version}"\n'})


def write_files(folder, files):
    for name, content in files.items():
        (file := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(folder)
