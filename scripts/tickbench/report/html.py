"""report.html: the summary's sections and each trial's evidence, in one file with no scripts."""

import base64
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from tickbench.analysis.reduce import Outcome
from tickbench.base import paths
from tickbench.base.words import printable
from tickbench.planning.plan import Plan
from tickbench.report.cards import MAX_CARDS, Card, cards_of
from tickbench.report.markdown import Section

_TONES = {
    **dict.fromkeys(("better", "ok"), "good"),
    **dict.fromkeys(("worse", "broken", "failed"), "bad"),
    **dict.fromkeys(("inconclusive", "invalid"), "unsure"),
    "same": "level",
}
_COLUMNS_WITH_TONES = {"status", "verdict"}
_FIGURE = re.compile(r"(?:[-+\d,.%×/ e]|to)*|n/a")
_MAX_UNBROKEN_LENGTH = 36


@dataclass(frozen=True)
class _Part:
    anchor: str
    title: Markup
    body: Markup


def write_report(plan: Plan, sections: list[Section], outcomes: list[Outcome]) -> None:
    cards = cards_of(plan, outcomes)
    renderer = _Renderer({card.log_address: f"#{card.anchor}" for card in cards})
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
    page = templates.get_template("page.html").render(
        parts=[renderer.part(f"part-{index}", each) for index, each in enumerate(sections, 1)],
        statuses=Counter(outcome.status for outcome in outcomes if outcome.counts),
        experiments=by_experiment,
        attempts_left_out=len(outcomes) - len(cards),
        max_cards=MAX_CARDS,
        tones=_TONES,
        version=version("tickbench"),
    )
    paths.write_atomically(paths.REPORT, page)


class _Renderer:
    """From Markdown to HTML that refers to no other file. Raw HTML stays text."""

    def __init__(self, anchors: Mapping[str, str]) -> None:
        self._anchors = anchors
        self._markdown = MarkdownIt("commonmark", {"html": False}).enable("table")

    def part(self, anchor: str, section: Section) -> _Part:
        tokens = self._markdown.parse(section.body)
        _style_tables(tokens)
        for token in tokens:
            self._adapt_inline(token.children or [])
        body = self._markdown.renderer.render(tokens, self._markdown.options, {})
        # A wide table scrolls by itself, so that the page does not.
        body = body.replace("<table>", '<div class="wide" tabindex="0"><table>')
        body = body.replace("</table>", "</table></div>")
        return _Part(anchor, Markup(self._markdown.renderInline(section.title)), Markup(body))

    def _adapt_inline(self, tokens: list[Token]) -> None:
        starts = []
        for index, token in enumerate(tokens):
            if token.type == "image":
                _replace(token, _embedded(str(token.attrs["src"]), token.children or []))
            elif token.type == "link_open":
                starts.append(index)
            elif token.type == "link_close":
                self._adapt_link(tokens[starts.pop() : index + 1])
        for opening, word in pairwise(tokens):
            if opening.type == "strong_open" and word.content in _TONES:
                opening.attrs["class"] = f"badge {_TONES[word.content]}"

    def _adapt_link(self, link: list[Token]) -> None:
        """The report travels without the files beside it."""
        opening, *words, closing = link
        address = str(opening.attrs["href"])
        if address in self._anchors:
            opening.attrs["href"] = self._anchors[address]
        elif address.startswith(f"{paths.CHARTS.name}/"):
            _replace(opening, Markup("<details><summary>"))
            _replace(closing, Markup("</summary>{}</details>").format(_embedded(address, words)))
        elif not address.startswith("https://"):
            opening.hidden = closing.hidden = True


def _replace(token: Token, html: Markup) -> None:
    token.type, token.content = "html_inline", str(html)


def _embedded(address: str, words: list[Token]) -> Markup:
    file = paths.RESULTS / address
    title = "".join(word.content for word in words)
    if file.parent != paths.CHARTS or not file.is_file():
        return Markup("<em>{} (the picture is missing)</em>").format(title)
    if file.suffix == ".svg":
        # As an image it would lose its tooltips. We drew it, and the page allows no script.
        drawing = Markup(file.read_text(encoding="utf-8"))
        frame = Markup('<span class="wide drawing" role="img" aria-label="{}">{}</span>')
        return frame.format(title, drawing)
    data = base64.b64encode(file.read_bytes()).decode()
    return Markup('<img src="data:image/png;base64,{}" alt="{}">').format(data, title)


def _style_tables(tokens: list[Token]) -> None:
    columns: list[list[tuple[Token, str]]] = []
    index = 0
    for token, following in pairwise([*tokens, Token("end", "", 0)]):
        if token.type == "tr_open":
            index = 0
        elif token.type == "th_open":
            columns.append([(token, following.content)])
        elif token.type == "td_open":
            columns[index].append((token, following.content))
            index += 1
        elif token.type == "table_close":
            while columns:
                _style_column(columns.pop())


def _style_column(column: list[tuple[Token, str]]) -> None:
    (_, heading), *cells = column
    if heading in _COLUMNS_WITH_TONES:
        for cell, content in cells:
            cell.attrs["class"] = _TONES.get(content.partition(" ")[0], "")
    elif any(len(content) > _MAX_UNBROKEN_LENGTH for _, content in cells):
        for cell, _ in cells:
            cell.attrs["class"] = "prose"
    elif all(_FIGURE.fullmatch(content) for _, content in cells):
        for cell, _ in column:
            cell.attrs["class"] = "figure"
