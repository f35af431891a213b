"""Reading results/run.json, or only the part of it that needs no kinds to be loaded."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from tickbench.base.errors import UserError
from tickbench.planning.sources import Sources
from tickbench.trials.store import Store, require_known_format

RUN_FILE = "run.json"
HERE = Store()
_Model = TypeVar("_Model", bound=BaseModel)


class DamagedRun(UserError):
    pass


def has_run() -> bool:
    return (HERE.root / RUN_FILE).exists()


def last_sources() -> Sources:
    """The config of the last real run in this folder, or else the default one."""

    class OnlySources(BaseModel):
        sources: Sources

    class AnyRelease(BaseModel):
        plan: OnlySources

    return read_run(AnyRelease, HERE).plan.sources if has_run() else Sources()


def read_run(model: type[_Model], store: Store) -> _Model:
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
