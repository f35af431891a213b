"""Every link within the manual, and every page that another file names, leads somewhere."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "results/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SOURCES = ("config", "envs", "kernels", "patches", "profiles", "rules", "scripts")
NOT_SOURCE = {"__pycache__", "node_modules", "target"}
# config/memory-study.yaml credits this page of another project.
NOT_OURS = {"docs/memory-reduction.md"}


def prose_of(page):
    text = page.read_text(encoding="utf-8")
    return re.sub(r"^```.*?^```", "", text, flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    slugs = Counter(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}


def leads_somewhere(link, page):
    parts = urlsplit(link)
    if parts.scheme:
        return True
    target = page.parent / unquote(parts.path) if parts.path else page
    return target.exists() and (not parts.fragment or parts.fragment in anchors_of(target))


def source_files():
    yield from (ROOT / name for name in ("Makefile", "Snakefile", "pyproject.toml"))
    for folder in SOURCES:
        for file in (ROOT / folder).rglob("*"):
            if file.is_file() and NOT_SOURCE.isdisjoint(file.relative_to(ROOT).parts):
                yield file


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_and_anchors_lead_somewhere(page):
    links = re.findall(r"\]\(([^)\s]+)\)", prose_of(page))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_pages_that_the_source_names_exist():
    named = {
        (file.relative_to(ROOT).as_posix(), link)
        for file in source_files()
        for link in re.findall(
            r"(?<![\w/])docs/[\w/-]+\.md(?:#[\w-]+)?",
            file.read_text(encoding="utf-8", errors="replace"),
        )
        if link not in NOT_OURS
    }
    assert named
    assert sorted(each for each in named if not leads_somewhere(each[1], ROOT / "README.md")) == []
