"""The `tickbench` command."""

import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Any

import typer

from tickbench.base.collector import collect_rarely
from tickbench.base.errors import UserError, explain, refusing_foreign_exits

# Each is the function of that name, in the module of that name in commands/, with Typer's options.
_COMMANDS: dict[str, dict[str, Any]] = {
    "init": {},
    "run": {
        "context_settings": {"allow_extra_args": True, "ignore_unknown_options": True},
        "options_metavar": "[SNAKEMAKE ARGUMENTS]",
    },
    "status": {},
    "retry": {},
    "check": {},
    "report": {},
    "export": {},
    "compare": {},
    "history": {},
    "bisect": {},
    "compare-worlds": {},
    "doctor": {},
    "calibrate": {},
    "profile": {},
    "heap": {},
    "read-console": {},
}


def make_app(commands: Iterable[str] = _COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def tickbench() -> None:
        """Settles Minecraft server performance questions by measurement."""

    for command in commands:
        name = command.replace("-", "_")
        function = getattr(import_module(f"tickbench.commands.{name}"), name)
        app.command(command, **_COMMANDS[command])(function)
    return app


def main() -> None:
    collect_rarely()
    # Importing every command takes a second, so only the named one is loaded.
    named = [word for word in sys.argv[1:2] if word in _COMMANDS]
    try:
        with refusing_foreign_exits():
            make_app(named or _COMMANDS)()
    except (UserError, OSError) as error:
        sys.exit(explain(error))
