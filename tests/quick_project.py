"""A user's folder whose trials take no time: see stand_ins/quick_kinds.py."""

import shutil

from tests.project import Project
from tests.stand_ins import quick_kinds

SERVERS = {name: {"type": "command", "command": ["never-started"]} for name in "st"}


def experiment(name, size=1, kind="ROUNDS", servers=("s",)):
    entry = {"name": name, "kind": f"quick_kinds:{kind}", "servers": list(servers), "repeats": 1}
    return entry | {"params": {"size": size}}


class QuickProject(Project):
    def __init__(self, parent, **environment):
        super().__init__(parent, **environment)
        (self.folder / "config").mkdir()
        shutil.copy(quick_kinds.__file__, self.folder / "config")

    def configure(self, *experiments, **keys):
        super().configure(*experiments, **{"servers": SERVERS} | keys)
