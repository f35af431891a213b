"""Where a section's pictures go."""

import re
from collections.abc import Iterable

from tickbench.base import paths
from tickbench.kinds.section import Chart, Drawing, Picture, Section, WorldMap


def address_of(picture: Picture) -> str:
    name = re.sub(r"[^\w.-]", "-", picture.name)
    return f"{paths.CHARTS.name}/{name}.{'svg' if isinstance(picture, Drawing) else 'png'}"


def pictures_in(sections: Iterable[Section]) -> dict[str, Picture]:
    """The sections' pictures, by address."""
    blocks = (block for section in sections for block in section.blocks)
    return {address_of(b): b for b in blocks if isinstance(b, Chart | WorldMap | Drawing)}
