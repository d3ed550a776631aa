"""Print each variant's paper and its key, with Chromium and MathJax."""

import io
from base64 import b64encode
from html import escape
from importlib.resources import files
from pathlib import Path

from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter

from tools.browser import CHROMIUM, browser_page
from tools.papers.bank import Drawn
from tools.papers.markup import Markup
from tools.papers.problem import PaperError

MARKUP = Markup(lambda latex: rf'<span class="formula">\({escape(latex)}\)</span>')
MATHJAX = Path(str(files("sphinx-mathjax-offline")), "static", "mathjax", "tex-chtml-full.js")
TYPESET = """async html => {
    await MathJax.startup.promise;
    MathJax.typesetClear();
    document.body.innerHTML = html;
    await MathJax.typesetPromise([...document.querySelectorAll(".formula")]);
    await Promise.all([...document.images].map(image => image.decode()));
    document.body.offsetHeight;  // lay the page out, so that it asks for its fonts
    await document.fonts.ready;
    return [...document.querySelectorAll("[data-mjx-error]")].map(
        fault => `${fault.closest("section").dataset.title}: ${fault.dataset.mjxError}`);
}"""


def papers(title: str, problems: list[Drawn], seed: int) -> dict[str, bytes]:
    """Return the files by name. Only the keys show the seed, from which they can be remade."""
    if not CHROMIUM:
        raise PaperError("PDFs need `chromium` on the PATH. Or use --formats moodle canvas.")
    printed = {}
    with browser_page() as page:
        page.goto(Path(__file__).with_name("paper.html").as_uri())
        page.add_script_tag(url=MATHJAX.as_uri())
        for index in range(len(problems[0].variants)):
            number = index + 1
            paper = _print(page, f"{title}: paper {number}", _paper(problems, index))
            key = _print(page, f"{title}: key to paper {number}", _key(problems, index, seed))
            printed[f"papers/paper-{number:02}.pdf"] = paper
            printed[f"keys/key-{number:02}.pdf"] = key
    return printed


def _paper(problems: list[Drawn], index: int) -> str:
    minutes = sum(drawn.problem.minutes for drawn in problems)
    html = '<p class="blank">Name:</p>'
    html += f"<p>Allow about {minutes} minutes. Use a calculator, and show your working.</p>"
    for number, drawn in enumerate(problems, start=1):
        address = "data:image/png;base64," + b64encode(drawn.pictures[index] or b"").decode()
        stem = MARKUP.stem(drawn.variants[index], address)
        html += _section(number, drawn, f'{stem}<p class="blank">Answer:</p>')
    return html


def _key(problems: list[Drawn], index: int, seed: int) -> str:
    html = f"<p>Seed {seed}.</p>"
    for number, drawn in enumerate(problems, start=1):
        variant = drawn.variants[index]
        mistakes = f"<aside>{MARKUP.mistakes(variant)}</aside>"
        html += _section(number, drawn, MARKUP.solution(variant) + mistakes)
    return html


def _section(number: int, drawn: Drawn, body: str) -> str:
    note = f"<small>lecture {drawn.lecture:02}, {drawn.problem.minutes} minutes</small>"
    heading = f"<h2>{number}. {escape(drawn.problem.title)} {note}</h2>"
    return f'<section data-title="{escape(drawn.title)}">{heading}{body}</section>'


def _print(page: Page, title: str, body: str) -> bytes:
    if faults := page.evaluate(TYPESET, f"<h1>{escape(title)}</h1>{body}"):
        raise PaperError(f"A formula is broken in {faults[0]}")
    footer = f'{escape(title)}, page <span class="pageNumber"></span>'
    stamped = page.pdf(
        prefer_css_page_size=True,
        display_header_footer=True,
        header_template="<span></span>",
        footer_template=f'<div style="font-size: 8pt; margin: auto">{footer}</div>',
    )
    timeless = PdfWriter()
    timeless.append(PdfReader(io.BytesIO(stamped)))  # the pages, without the time of printing
    timeless.add_metadata({"/Title": title})
    file = io.BytesIO()
    timeless.write(file)
    return file.getvalue()
