"""Print the built site: a PDF of each lecture and project, and one of the whole course."""

import html
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urldefrag

from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, NameObject, TextStringObject

from tools.browser import browser_page

WHOLE_COURSE = "lecturelib.pdf"
PRINTED_WIDTH = 660  # pixels between the margins of A4, to which wide.js fits the formulas
LIVE = "?live"  # marks a link that is to leave the book for the site
PREPARE = """async (shown) => {
    if (shown) document.querySelector("a.live").append(` (${shown})`);
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    document.querySelectorAll(WIDE).forEach(mark);
    for (const image of document.querySelectorAll("article img")) {
        image.loading = "eager";
        if (!image.complete) await new Promise((done) => image.addEventListener("load", done));
    }
    return document.querySelector("article h1").firstChild.textContent;
}"""
CONTENTS = """<title>lecturelib</title>
<style>a {{ display: flex; justify-content: space-between; color: inherit; text-decoration: none }}
</style><body style="font: 12pt/1.7 sans-serif; margin: 3cm 2cm">
<h1>lecturelib</h1><p>A course on linear regression</p>{rows}"""


def print_handouts(site: Path, notebooks: Sequence[Path], address: str | None) -> None:
    """Write `handouts/` in a built site. Without its `address`, links to it are relative."""
    folder = site.resolve() / "handouts"
    folder.mkdir(exist_ok=True)
    built = f"{folder.parent.as_uri()}/"
    book, rows = PdfWriter(), ""
    chapters: dict[str, int] = {}
    with browser_page() as page:
        page.emulate_media(media="print")
        page.set_viewport_size({"width": PRINTED_WIDTH, "height": 1000})
        for name in notebooks:
            place = f"notebooks/{name.with_suffix('.html').as_posix()}"
            page.goto(built + place)
            title = page.evaluate(PREPARE, address and address + place)
            handout = PdfWriter()
            handout.append(_printed(page, title, first_page=1))
            handout.add_metadata({"/Title": title})
            _redirect_links(handout, built, address, chapters={})
            handout.write(folder / f"{name.stem}.pdf")
            first_page = len(book.pages) + 2  # after the contents
            chapters[page.url] = first_page - 1
            rows += f'<a href="{page.url}">{html.escape(title)} <span>{first_page}</span></a>'
            book.append(_printed(page, title, first_page), outline_item=title)
        page.set_content(CONTENTS.format(rows=rows))
        book.merge(0, io.BytesIO(page.pdf(format="A4")))
    _redirect_links(book, built, address, chapters)
    book.write(folder / WHOLE_COURSE)


def _printed(page: Page, title: str, first_page: int) -> PdfReader:
    footer = f"@page {{ @bottom-left {{ content: {json.dumps(title, ensure_ascii=False)} }} }}"
    page.add_style_tag(content=f"{footer} @page :first {{ counter-set: page {first_page} }}")
    return PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))


def _redirect_links(
    pdf: PdfWriter, built: str, address: str | None, chapters: Mapping[str, int]
) -> None:
    """Lead each link into the folder `built` to the first page of a chapter, or to the site."""
    for link in (note.get_object() for page in pdf.pages for note in page.get("/Annots", [])):
        target = link.get("/A", {}).get("/URI", "")
        if (number := chapters.get(urldefrag(target).url)) is not None:
            del link["/A"]
            page = pdf.pages[number].indirect_reference
            link[NameObject("/Dest")] = ArrayObject([page, NameObject("/Fit")])
        elif target.startswith(built):
            published = (address or "../") + target.removeprefix(built).replace(LIVE, "")
            link["/A"][NameObject("/URI")] = TextStringObject(published)
