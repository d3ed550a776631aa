"""Index the built pages with Pagefind: one record to a section, in words alone."""

import html
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from tools.site.terms import in_words

NOT_PROSE = "pre, .cell, details, div.math, .headerlink, .edition, .on-paper, .question"
RECORD = """<html lang="en"><head>
<meta data-pagefind-meta="title[content]" content="{}">
<meta data-pagefind-meta="defines[content]" content="{}">
</head><body>{}</body></html>"""


def index_for_search(site: Path, pages: Sequence[str]) -> None:
    """Write `pagefind/`. A term counts as defined in the first of the `pages` that defines it."""
    defined: set[str] = set()
    with tempfile.TemporaryDirectory() as folder:
        for page in pages:
            Path(folder, page).mkdir(parents=True)
            for anchor, record in _records(site / f"{page}.html", defined):
                Path(folder, page, f"at-{anchor}.html").write_text(record, encoding="utf-8")
        options = ["--silent", "--site", folder, "--output-path", site / "pagefind"]
        subprocess.run([sys.executable, "-m", "pagefind", *options], check=True)


def _records(page: Path, defined: set[str]) -> Iterator[tuple[str, str]]:
    article = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").article
    for node in article.select(NOT_PROSE):
        node.extract()
    for formula in article.select(".math"):
        formula.replace_with(in_words(f"${formula.text[2:-2]}$"))  # within \( and \)
    for cell in article.select("td, th"):
        cell.append(" ")
    for section in [node.extract() for node in article.select("section")]:
        heading = _text(section.select_one("h1, h2, h3, h4, h5, h6").extract())
        terms = {_text(term).lower() for term in section.select("dfn")} - defined
        defined |= terms
        fields = heading, ", ".join(sorted(terms)), _text(section)
        yield section["id"], RECORD.format(*map(html.escape, fields))


def _text(node: Tag) -> str:
    return " ".join(node.text.split())
