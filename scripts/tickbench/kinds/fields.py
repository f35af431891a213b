"""Types and limits of parameters that several kinds have."""

from typing import Annotated

from pydantic import Field

MAX_BOTS = 2000
Distance = Annotated[int, Field(ge=2, le=32)]
