"""What is derived from one attempt's evidence."""

from dataclasses import dataclass

from pydantic import BaseModel, Field

Figures = dict[str, float]


@dataclass(frozen=True)
class Metric:
    column: str
    heading: str
    """For a table, with its unit."""
    name: str = ""
    """For a sentence."""
    unit: str = ""
    lower_is_better: bool = True


class Assessment(BaseModel):
    figures: Figures = Field(default_factory=dict)
    problems: list[str] = Field(default_factory=list)
    """Any of these makes the trial invalid."""
    warnings: list[str] = Field(default_factory=list)
    tick_source: str | None = None
    """Where its tick times come from."""
