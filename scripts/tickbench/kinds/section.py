"""A part of the summary, as data. All its words are plain text: each renderer makes them inert."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from tickbench.worlds.comparison import Comparison


@dataclass(frozen=True)
class Styled:
    style: Literal["strong", "aside", "code", "link"]
    words: str
    address: str = ""
    """A link's target: a file within the results folder."""


Text: TypeAlias = "str | Styled | Sequence[Text]"
"""The items of a sequence follow one another with nothing between."""


class Detail(tuple[Text, ...]):
    """A part of a finding that the terminal leaves to the report."""


def detail(*texts: Text) -> Text:
    return Detail([whole]) if (whole := spaced(*texts)) else ""


def strong(words: object) -> Styled:
    return Styled("strong", str(words))


def aside(words: str) -> Text:
    """Styles a caveat. Empty words give no text."""
    return Styled("aside", words) if words else ""


def is_caveat(piece: str | Styled) -> bool:
    return isinstance(piece, Styled) and piece.style == "aside"


def code(words: object) -> Styled:
    return Styled("code", str(words))


def link(words: str, address: str) -> Styled:
    return Styled("link", words, address)


def spaced(*texts: Text) -> Text:
    """Joins texts with spaces, and leaves out the empty ones."""
    return [piece for text in texts if text for piece in (" ", text)][1:]


def pieces(text: Text, with_details: bool = True) -> Iterator[str | Styled]:
    if isinstance(text, str | Styled):
        yield text
    elif with_details or not isinstance(text, Detail):
        for each in text:
            yield from pieces(each, with_details)


def reworded(text: Text, change: Callable[[str], str]) -> Text:
    if isinstance(text, str):
        return change(text)
    if isinstance(text, Styled):
        return replace(text, words=change(text.words))
    parts = [reworded(each, change) for each in text]
    return Detail(parts) if isinstance(text, Detail) else parts


@dataclass(frozen=True)
class Heading:
    words: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]

    def __bool__(self) -> bool:
        return bool(self.items)


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


class Point(NamedTuple):
    panel: str
    series: str
    x: float | str
    y: float
    shape: str = ""
    span: tuple[float, float] | None = None
    """A range around y."""


@dataclass(frozen=True)
class Chart:
    name: str
    """The name of its file, without the ending."""
    title: str
    x_label: str
    y_label: str
    dots: Sequence[Point] = ()
    lines: Sequence[Point] = ()
    bars: Sequence[Point] = ()
    """Horizontal bars. With these, or wherever x is a name, the chart lies on its side."""
    guides: Sequence[Point] = ()
    """Dashed lines, for comparison."""
    limits: Sequence[float] = ()
    """Dashed lines, at these values of y."""
    series: Sequence[str] = ()
    """The order of the series, which gives their colours. By default, as they come."""
    is_logarithmic: bool = False
    caveat: str = ""
    has_logarithmic_values: bool = False
    """Whether y alone has a logarithmic scale."""
    band: tuple[float, float] | None = None
    """A shaded range of y."""
    panels_across: int = 1


@dataclass(frozen=True)
class WorldMap:
    name: str
    title: str
    panels: Mapping[str, Sequence[Comparison]]
    caveat: str = ""


@dataclass(frozen=True)
class Drawing:
    """SVG that tickbench has drawn itself. It goes into the page as it is."""

    name: str
    title: str
    svg: str
    is_folded: bool = False


Picture: TypeAlias = Chart | WorldMap | Drawing
Block: TypeAlias = "Text | Heading | Bullets | Table | Picture"


@dataclass
class Section:
    title: str
    findings: list[Text] = field(default_factory=list)
    """The sentences that go to the top of the summary."""
    blocks: list[Block] = field(default_factory=list)
    not_run: list[Text] = field(default_factory=list)
    ratios: list[Point] = field(default_factory=list)
    """Points for the chart of all ratios: x says what was compared,
    and the series is the verdict."""
    overview: list[Chart] = field(default_factory=list)
    """Charts that go to the top of the summary, after the findings."""
    is_background: bool = False
    """Whether its findings explain, and answer no question. They then follow those charts."""
