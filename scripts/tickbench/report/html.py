"""report.html: the summary and each trial's evidence, in one file that is safe to share."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from tickbench.base.words import printable
from tickbench.kinds.section import (
    Block,
    Bullets,
    Chart,
    Drawing,
    Heading,
    Picture,
    Section,
    Styled,
    Table,
    Text,
    WorldMap,
    pieces,
)
from tickbench.report.cards import MAX_CARDS, Card, cards_of
from tickbench.report.pictures import address_of, pictures_in
from tickbench.report.sharing.results import SharedResults

_TONES = {
    **dict.fromkeys(("better", "ok"), "good"),
    **dict.fromkeys(("worse", "broken", "failed"), "bad"),
    **dict.fromkeys(("inconclusive", "invalid"), "unsure"),
    "same": "level",
}
_COLUMNS_WITH_TONES = {"status", "verdict"}
_FIGURE = re.compile(r"(?:[-+\d,.%×/ e]|to)*|n/a")
_MAX_UNBROKEN_LENGTH = 36


def html_of(results: SharedResults, sections: list[Section], pictures: Mapping[str, bytes]) -> str:
    cards = cards_of(results)
    has_graphs = any(isinstance(each, Drawing) for each in pictures_in(sections).values())
    script = Path(__file__).with_name("flame.js").read_text(encoding="utf-8") * has_graphs
    renderer = _Renderer({card.log_address: card.anchor for card in cards}, pictures)
    by_experiment: dict[str, list[Card]] = {}
    for card in cards:
        by_experiment.setdefault(card.outcome.trial.experiment.name, []).append(card)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else printable(value),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        parts=[
            {"anchor": f"part-{index}", "title": each.title, "body": renderer.body(each)}
            for index, each in enumerate(sections, 1)
        ],
        statuses=Counter(outcome.status for outcome in results.counted),
        experiments=by_experiment,
        attempts_left_out=len(results.outcomes) - len(cards),
        max_cards=MAX_CARDS,
        tones=_TONES,
        script=Markup(script),
        # The page's policy lets this script run, and no other.
        script_digest=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
        version=version("tickbench"),
    )


@dataclass(frozen=True)
class _Renderer:
    """Renders sections as HTML that refers to no other file, since the report travels alone."""

    anchors: Mapping[str, str]
    """The anchor of each attempt's card, by the address of its log."""
    pictures: Mapping[str, bytes]

    def body(self, section: Section) -> Markup:
        return Markup("\n").join(self._block(block) for block in section.blocks if block)

    def _block(self, block: Block) -> Markup:
        match block:
            case Heading(words):
                return _element("h3", _inert(words))
            case Bullets(items):
                return _element("ul", *(_element("li", self._text(item)) for item in items))
            case Table():
                return _table(block)
            case Drawing(is_folded=True):
                title = _element("summary", _inert(block.title))
                return _element("details", title, self._picture(block))
            case Chart() | WorldMap() | Drawing():
                return _element("p", self._picture(block))
        return _element("p", self._text(block))

    def _text(self, text: Text) -> Markup:
        shown = (_inert(p) if isinstance(p, str) else self._styled(p) for p in pieces(text))
        return Markup().join(shown)

    def _styled(self, piece: Styled) -> Markup:
        words = _inert(piece.words)
        if piece.style == "link":
            anchor = self.anchors.get(piece.address)
            return Markup('<a href="#{}">{}</a>').format(anchor, words) if anchor else words
        if piece.style == "strong" and piece.words in _TONES:
            return _element("strong", words, looks=f"badge {_TONES[piece.words]}")
        return _element("em" if piece.style == "aside" else piece.style, words)

    def _picture(self, picture: Picture) -> Markup:
        title = _inert(picture.title.strip())
        if isinstance(picture, Drawing):
            # As an image it would lose its tooltips. We drew it, so its text is escaped.
            frame = Markup('<span class="wide drawing" role="figure" aria-label="{}">{}</span>')
            return frame.format(title, Markup(picture.svg))
        data = base64.b64encode(self.pictures[address_of(picture)]).decode()
        image = (
            '<span class="wide" tabindex="0"><img src="data:image/png;base64,{}" alt="{}"></span>'
        )
        return Markup(image).format(data, title)


def _inert(words: object) -> Markup:
    return escape(printable(words))


def _element(tag: str, *content: Markup, looks: str = "") -> Markup:
    opening = f'<{tag} class="{looks}">' if looks else f"<{tag}>"
    return Markup(f"{opening}{''.join(content)}</{tag}>")


def _table(table: Table) -> Markup:
    rows = [[str(cell) for cell in row] for row in table.rows]
    looks = [_looks([row[index] for row in rows]) for index in range(len(table.header))]

    def cell(index: int, words: str) -> Markup:
        has_tone = table.header[index] in _COLUMNS_WITH_TONES
        own = _TONES.get(words.partition(" ")[0], "") if has_tone else looks[index]
        return _element("td", _inert(words), looks=own)

    headings = (
        _element("th", _inert(heading), looks=each * (each == "figure"))
        for heading, each in zip(table.header, looks, strict=True)
    )
    body = (_element("tr", *(cell(*each) for each in enumerate(row))) for row in rows)
    whole = _element(
        "table", _element("thead", _element("tr", *headings)), _element("tbody", *body)
    )
    # A wide table scrolls by itself, so that the page does not.
    return Markup('<div class="wide" tabindex="0">{}</div>').format(whole)


def _looks(column: Sequence[str]) -> str:
    if any(len(cell) > _MAX_UNBROKEN_LENGTH for cell in column):
        return "prose"
    return "figure" if all(map(_FIGURE.fullmatch, column)) else ""
