"""Stands in for native Pumpkin's settings file and console. It has no game, and opens no port."""

import json
import sys
import tomllib
from pathlib import Path


def pumpkin_binary(path):
    path.write_text(f"#!{sys.executable}\n{Path(__file__).read_text()}")
    path.chmod(0o755)
    return str(path)


def log(message):
    print(f"12:00:00  INFO {message}", flush=True)


def main():
    settings = tomllib.loads(Path("pumpkin.toml").read_text())
    address = settings["networking"]["java"]["address"]
    if not isinstance(settings["seed"], str) or isinstance(settings.get("tps"), str):
        settings, address = {}, "0.0.0.0:25565"  # as the real one, which drops the whole file
    log(f"Settings: {json.dumps(settings)}")
    log(f"Server is now running. Connect using port: \x1b[33mJava Edition:\x1b[m {address}")
    for line in sys.stdin:
        log(f"Command: {line.strip()}")
        if line.strip() == "stop":
            return log("The server has stopped.")
    return None


if __name__ == "__main__":
    main()
