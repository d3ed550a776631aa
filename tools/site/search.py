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
<meta data-pagefind-meta="title[content]" content="{heading}">
<meta data-pagefind-meta="defines[content]" content="{defines}">
<meta data-pagefind-meta="page[content]" content="{page}">
<meta data-pagefind-meta="link[content]" content="{link}">
</head><body>{text}</body></html>"""


def index_for_search(site: Path, pages: Sequence[str]) -> None:
    """Write `pagefind/`. A term counts as defined in the first of the `pages` that defines it."""
    defined: set[str] = set()
    records = (record for page in pages for record in _records(site, page, defined))
    with tempfile.TemporaryDirectory() as folder:
        for number, record in enumerate(records):
            Path(folder, f"{number}.html").write_text(record, encoding="utf-8")
        options = ["--silent", "--site", folder, "--output-path", site / "pagefind"]
        subprocess.run([sys.executable, "-m", "pagefind", *options], check=True)


def _records(site: Path, page: str, defined: set[str]) -> Iterator[str]:
    markup = (site / f"{page}.html").read_text(encoding="utf-8")
    article = BeautifulSoup(markup, "html.parser").article
    for node in article.select(NOT_PROSE):
        node.extract()
    for formula in article.select(".math"):
        formula.replace_with(in_words(f"${formula.text[2:-2]}$"))  # within \( and \)
    for cell in article.select("td, th"):
        cell.append(" ")
    title = _text(article.h1)
    for section in [node.extract() for node in article.select("section")]:
        heading = _text(section.select_one("h1, h2, h3, h4, h5, h6").extract())
        terms = {_text(term).lower() for term in section.select("dfn")} - defined
        defined |= terms
        fields = {
            "heading": heading,
            "defines": ", ".join(sorted(terms)),
            "page": title,
            "link": f"{page}.html#{section['id']}",
            "text": _text(section),
        }
        yield RECORD.format_map({name: html.escape(value) for name, value in fields.items()})


def _text(node: Tag) -> str:
    return " ".join(node.text.split())
