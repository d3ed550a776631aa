"""Print the built site: a PDF of each lecture and project, and one of the whole course."""

import html
import io
import json
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter

from tools.browser import browser_page

WHOLE_COURSE = "lecturelib.pdf"
PRINTED_WIDTH = 660  # pixels between the margins of A4, to which wide.js fits the formulas
# A link would otherwise point into the folder in which the site was built.
PREPARE = """async ([folder, address]) => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    document.querySelectorAll(WIDE).forEach(mark);
    for (const image of document.querySelectorAll("article img")) {
        image.loading = "eager";
        await image.decode();
    }
    for (const link of document.querySelectorAll("a[href]")) {
        if (!link.href.startsWith("file:")) continue;
        if (address) link.href = link.href.replace(folder, address);
        else link.removeAttribute("href");
    }
    return document.querySelector("article h1").firstChild.textContent;
}"""
CONTENTS = """<title>lecturelib</title>
<body style="font: 12pt/1.7 sans-serif; margin: 3cm 2cm">
<h1>lecturelib</h1><p>A course on linear regression</p><table width="100%">{rows}</table>"""


def print_handouts(site: Path, notebooks: Sequence[Path], address: str | None) -> None:
    """Write `handouts/` in a built site."""
    folder, book, rows = site.resolve() / "handouts", PdfWriter(), ""
    folder.mkdir(exist_ok=True)
    with browser_page() as page:
        page.emulate_media(media="print")
        page.set_viewport_size({"width": PRINTED_WIDTH, "height": 1000})
        for name in notebooks:
            page.goto((folder.parent / "notebooks" / name.with_suffix(".html")).as_uri())
            title = page.evaluate(PREPARE, [f"{folder.parent.as_uri()}/", address])
            (folder / f"{name.stem}.pdf").write_bytes(_printed(page, title, first_page=1))
            first_page = len(book.pages) + 2  # after the contents
            rows += f'<tr><td>{html.escape(title)}</td><td align="right">{first_page}</td></tr>'
            chapter = PdfReader(io.BytesIO(_printed(page, title, first_page)))
            book.append(chapter, outline_item=title)
        page.goto("about:blank")
        page.set_content(CONTENTS.format(rows=rows))
        book.merge(0, io.BytesIO(page.pdf(format="A4")))
    book.write(folder / WHOLE_COURSE)


def _printed(page: Page, title: str, first_page: int) -> bytes:
    footer = f"@page {{ @bottom-left {{ content: {json.dumps(title, ensure_ascii=False)} }} }}"
    page.add_style_tag(content=f"{footer} @page :first {{ counter-set: page {first_page} }}")
    return page.pdf(prefer_css_page_size=True, print_background=True)
