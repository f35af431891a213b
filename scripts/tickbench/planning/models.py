"""The config's keys, with types, defaults and descriptions. The schema is made from these."""

from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from tickbench.base.settings import (
    Name,
    Names,
    Settings,
    Values,
    Word,
    folded,
)
from tickbench.kinds.registry import kind_name
from tickbench.profiling.rules import Profiling
from tickbench.servers.downloads.requests import Apis
from tickbench.trials.settings import Checks, Limits
from tickbench.trials.trial import Published

AUTO: Final = "auto"


def _one_message(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(folded(value))
    except ValidationError:
        raise ValueError(f"should be 1 or more, or 'auto', but found {value!r:.60}") from None


Repeats = Annotated[Annotated[int, Field(ge=1)] | Literal["auto"], WrapValidator(_one_message)]


class ExperimentSettings(Settings):
    """A question put to several servers."""

    name: Name
    """Names its folder and its section of the summary."""
    kind: Annotated[str, BeforeValidator(kind_name)]
    """One of the experiment kinds, or `module:NAME` for a kind of your own."""
    servers: Annotated[list[str], Field(min_length=1)]
    """The servers to measure."""
    baseline: str | None = None
    """The server that the others are compared with. By default, the first."""
    repeats: Repeats | None = None
    """Overrides the top-level `repeats`. `auto` goes on until the answers are settled."""
    minutes: Annotated[float, Field(gt=0, le=100_000)] | None = None
    """The time that `repeats: auto` may take, by default 15 for most kinds. It implies `auto`."""
    long_run_seconds: Annotated[float, Field(ge=0, le=86_400)] | None = None
    """Each server also ages for this long in one run, and is then measured for as long. By
    default 300 where a server may freeze or age. With 0 there is no long run."""
    metric: Word | None = None
    """The column of `trials.csv` that decides, such as `mspt_p95`. By default, the kind's own."""
    params: dict[str, Any] = Field(default_factory=dict)
    """Parameters of its kind that stay fixed."""
    matrix: dict[str, Values] = Field(default_factory=dict)
    """Parameters that vary, each with a list of values. Every combination is one config."""
    world_from: str | None = None
    """An earlier `chunkgen` experiment with `share: true`. Its baseline's first world is used."""
    checked_by: Names = Field(default_factory=list)
    """`behaviour` or `restart` experiments. A server that fails one gets the verdict `broken`."""
    noise_floor: bool = False
    """Also runs the baseline as `NAME-again`, to show what difference chance alone gives."""
    published: Published | None = None
    """Figures from elsewhere, to show beside your own."""

    def repeats_under(self, usual: int | Literal["auto"]) -> int | Literal["auto"]:
        return self.repeats or (AUTO if self.minutes else usual)

    @property
    def baseline_name(self) -> str:
        return self.baseline or self.servers[0]

    @property
    def twin(self) -> str | None:
        return f"{self.baseline_name}-again" if self.noise_floor else None

    @property
    def measured(self) -> list[str]:
        return [*self.servers, self.twin] if self.twin else self.servers


class KernelSettings(Settings):
    """Benchmarks of mob work and chunk storage outside any server."""

    name: Name
    """The entry's name, which only has to be unique."""
    kind: Annotated[Literal["kernels"], BeforeValidator(folded)]
    """Marks this entry of `experiments`."""
    sizes: Annotated[Literal["quick", "study"], BeforeValidator(folded)] = "quick"
    """A few sizes, or all those of the published study. For `storage`, 512 or 2,048 chunks."""
    benchmarks: tuple[Literal["push", "paths", "storage"], ...] = ("push", "paths")
    """Which benchmarks to run."""
    world_from: str | None = None
    """For `storage`: a `chunkgen` experiment with `share: true`, whose world is measured."""
    world: Path | None = None
    """For `storage`: a world of your own instead. It is only read."""

    @model_validator(mode="after")
    def _require_a_world_for_storage(self) -> Self:
        worlds = (self.world is not None) + (self.world_from is not None)
        if "storage" in self.benchmarks and worlds != 1:
            raise ValueError("the storage benchmark needs either 'world' or 'world_from'")
        if "storage" not in self.benchmarks and worlds:
            raise ValueError("has a world, but 'storage' is not among its benchmarks")
        return self


class Config(Settings):
    """The top level."""

    accept_eula: bool = False
    """Whether you accept the Minecraft EULA. Minestom and flying-squid do not need it."""
    repeats: Repeats = 3
    """Trials per server and config, or `auto`. A verdict needs three valid rounds."""
    servers: dict[Name, dict[str, Any]] = Field(default_factory=dict)
    """Servers by name. Yours are added to the default ones."""
    experiments: list[dict[str, Any]] = Field(default_factory=list)
    """What to run. Your list replaces the default one."""
    amend: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Keys to merge into experiments, by name, such as `{spread: {params: {groups: 2}}}`."""
    server_types: dict[Name, dict[str, Any]] = Field(default_factory=dict)
    """Server types by name. Yours are added to `config/server-types.yaml`."""
    checks: Checks = Checks()
    """How evidence is judged."""
    limits: Limits = Limits()
    """Caps by the clock."""
    profiling: Profiling = Profiling()
    """Your own rules and named frames for profiles."""
    apis: Apis = Apis()
    """Where servers and mods are downloaded from."""
