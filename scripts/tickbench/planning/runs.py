"""results/run.json: the plan of the last run, which its jobs and later readers go by."""

import uuid

from pydantic import BaseModel, Field

from tickbench.base import paths
from tickbench.planning.format1 import upgraded_plan
from tickbench.planning.plan import Plan
from tickbench.planning.run_file import HERE, RUN_FILE, read_run
from tickbench.trials.store import FORMAT, Store


class Run(BaseModel):
    """One start of the workflow. Its jobs read this, so editing the config meanwhile is safe."""

    format: int = FORMAT
    id: str = Field(default_factory=lambda: uuid.uuid4().hex[:8])
    plan: Plan

    def save(self) -> None:
        paths.write_atomically(HERE.root / RUN_FILE, self.model_dump_json(by_alias=True))

    @classmethod
    def stored(cls, store: Store = HERE) -> "Run":
        run = read_run(cls, store)
        run.plan.store = store
        for experiment in run.plan.experiments:
            experiment.store = store
        if run.format == 1:
            run.plan = upgraded_plan(run.plan)
        return run
