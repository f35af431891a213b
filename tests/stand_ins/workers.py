"""Checkouts of a small Worker of ours, which stands in for Pumpkin under the real Wrangler."""

import json
import shutil
from pathlib import Path

from tickbench.servers.tools import BOTS, NODE, Tool, node_program

SOURCE = Path(__file__).with_name("worker")
WRANGLER = Tool("wrangler", SOURCE, BOTS.builder, NODE)
BASE_HEAP_MIB, WASM_MIB = 40, 96
_CONFIG = {
    "name": "stand-in",
    "main": "worker/index.js",
    "compatibility_date": "2026-09-05",
    "compatibility_flags": ["nodejs_compat"],
    "dev": {"ip": "127.0.0.1", "port": 8787},
    "connect": [{"protocol": "tcp", "address": "127.0.0.1", "port": 25565}],
    "exports": {"World": {"type": "durable-object", "storage": "sqlite"}},
}
_VARIABLES = {
    "WORLD_NAME": "world",
    "IDLE_TIMEOUT_SECONDS": "10",
    "SAVE_TIME": "checkpointed_at",
    "MIB_PER_PLAYER": "3",
}


def make_checkout(checkout, config=None, **variables):
    """One that can be planned, but lacks Wrangler."""
    shutil.copytree(SOURCE, checkout / "worker", ignore=shutil.ignore_patterns("package*"))
    (checkout / "worker/empty.wasm").write_bytes(b"\0asm\1\0\0\0")
    config = _CONFIG | {"vars": _VARIABLES | variables} | (config or {})
    (checkout / "wrangler.jsonc").write_text(json.dumps(config))
    return {"type": "pumpkin-workers", "checkout": str(checkout)}


def checkout_maker():
    """Installs Wrangler, before a test moves the cache. Gives a `make_checkout` that adds it."""
    WRANGLER.install()
    modules = WRANGLER.folder / "node_modules"
    command = [str(node_program()), "node_modules/wrangler/bin/wrangler.js", "dev", "--local"]

    def make(checkout, config=None, **variables):
        settings = make_checkout(checkout, config, **variables)
        (checkout / "node_modules").symlink_to(modules)
        return settings | {"command": [*command]}

    return make
