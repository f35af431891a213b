"""results/run.json: the plan of the last run, which its jobs and later readers go by."""

import uuid
from typing import TypeVar

from pydantic import BaseModel, Field, ValidationError

from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.planning.format1 import upgraded_plan
from tickbench.planning.plan import Plan
from tickbench.planning.sources import Sources
from tickbench.trials.attempts import require_known_format
from tickbench.trials.store import FORMAT, Store

RUN_FILE = "run.json"
_HERE = Store()
_Model = TypeVar("_Model", bound=BaseModel)


class DamagedRun(UserError):
    pass


class Run(BaseModel):
    """One start of the workflow. Its jobs read this, so editing the config meanwhile is safe."""

    format: int = FORMAT
    id: str = Field(default_factory=lambda: uuid.uuid4().hex[:8])
    plan: Plan

    def save(self) -> None:
        paths.write_atomically(_HERE.root / RUN_FILE, self.model_dump_json(by_alias=True))

    @classmethod
    def stored(cls, store: Store = _HERE) -> "Run":
        run = _read(cls, store)
        run.plan.store = store
        for experiment in run.plan.experiments:
            experiment.store = store
        if run.format == 1:
            run.plan = upgraded_plan(run.plan)
        return run


def has_run() -> bool:
    return (_HERE.root / RUN_FILE).exists()


def last_sources() -> Sources:
    """The config of the last real run in this folder, or else the default one."""

    class OnlySources(BaseModel):
        sources: Sources

    class AnyRelease(BaseModel):
        plan: OnlySources

    return _read(AnyRelease, _HERE).plan.sources if has_run() else Sources()


def _read(model: type[_Model], store: Store) -> _Model:
    file = store.root / RUN_FILE
    stored = file.read_bytes()
    try:
        require_known_format(file, stored)
        return model.model_validate_json(stored)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise DamagedRun(
            f"{file} is damaged ({cause:.150}). It holds no measurement. Running the workflow "
            "with your config writes it again, and repeats no finished trial."
        ) from None
