"""The whole site, built by its command and served as plain files from this machine.

These are in one file so that the site is built once.
"""

import functools
import importlib.util
import os
import re
import subprocess
import sys
import threading
import zipfile
from dataclasses import dataclass
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.lectures.course import cells, each, stubs
from tools.browser import CHROMIUM, PATIENCE, browser_page
from tools.deck import BROKEN_MATHS
from tools.refresh import COURSE, LECTURES, PROJECTS, ROOT

pytestmark = pytest.mark.exhaustive
expect.set_options(timeout=PATIENCE)
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SETTLED = """async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}"""
SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .map(({id, nodes}) => [id, nodes.length, nodes[0].target, nodes[0].failureSummary])"""
CUT_OFF_WITHOUT_A_SIGN = """[...document.querySelectorAll("article :is(div, pre)")]
    .filter(node => node.scrollWidth > node.clientWidth + 1 && node.checkVisibility())
    .filter(node => getComputedStyle(node).overflowX !== "visible")
    .filter(node => !node.nextElementSibling?.matches(".scroll-sign"))
    .map(node => node.outerHTML.slice(0, 100))"""


@dataclass
class Site:
    url: str
    folder: Path

    def page_of(self, path):
        return f"{self.url}notebooks/{path.relative_to(COURSE).with_suffix('.html').as_posix()}"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory, require):
    require(CHROMIUM, "the browser tests need chromium on the PATH")
    require(importlib.util.find_spec("myst_nb"), "the site tests need: uv sync --group site")
    root = tmp_path_factory.mktemp("host")
    handler = functools.partial(QuietHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        # In a subfolder, as on most hosts.
        site = Site(f"http://127.0.0.1:{server.server_port}/course/", root / "course")
        command = [sys.executable, "-m", "tools.site", site.folder, "--url", site.url]
        subprocess.run(command, cwd=ROOT, check=True)
        threading.Thread(target=server.serve_forever).start()
        yield site
        server.shutdown()


@pytest.fixture
def page(site):
    """A page that fails its test if it asks another host, or asks for a missing file."""
    faults = []
    with browser_page() as page:
        page.route(
            lambda url: not url.startswith(site.url),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page.on("response", lambda response: response.status < 400 or faults.append(response.url))
        page.on("pageerror", lambda error: faults.append(error))
        yield page
    assert faults == []


def visit(page, url):
    page.goto(url)
    page.evaluate(SETTLED)


def serious_findings(page, require):
    require(AXE.exists(), "the accessibility test needs: npm install --no-save axe-core")
    page.add_script_tag(path=AXE)
    return page.evaluate(SERIOUS_FINDINGS)


def move(slider):
    player = slider.locator(".lecturelib-player")
    slider.scroll_into_view_if_needed()
    expect(player).to_have_attribute("data-shown", re.compile(r"\d"))
    before, control = player.get_attribute("data-shown"), slider.locator("input, select").first
    if control.get_attribute("type") == "checkbox":
        control.click()
    else:
        at_the_start = before.split("-")[0] == "0"
        control.press("End" if at_the_start else "Home")
    expect(player).not_to_have_attribute("data-shown", before)


@each(LECTURES + PROJECTS)
def test_a_page_serves_a_reader_on_a_phone(site, page, path, require):
    page.set_viewport_size({"width": 375, "height": 700})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    visit(page, site.page_of(path))
    sliders = page.locator(".slider").all()
    assert sum("/frames/" in url for url in requests) <= len(sliders)
    assert len(sliders) == sum("@explore(" in cell.source for cell in cells(path, "code"))

    article = page.locator("article")
    assert not re.search(r"Shift\+Enter|check\.hint|Unanswered", article.inner_text())
    assert article.locator("summary", has_text="Hint").count() >= len(stubs(path)) > 0
    for link in article.locator(".edition a").all():
        assert page.request.head(link.evaluate("link => link.href")).ok

    assert page.locator("mjx-container").count() == page.locator(".math").count() > 0
    assert page.locator(f"{BROKEN_MATHS}, mjx-container[tabindex]").count() == 0
    assert article.locator("p", has_text="$").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate(CUT_OFF_WITHOUT_A_SIGN) == []
    pictures = article.locator("img").evaluate_all("all => all.map(img => [img.alt, img.width])")
    assert pictures and all(alt.count(" ") >= 4 and width >= 600 for alt, width in pictures)
    assert serious_findings(page, require) == []
    for slider in sliders:
        move(slider)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_other_pages_have_no_serious_barrier(site, page, require, scheme):
    page.emulate_media(color_scheme=scheme)
    others = [*site.folder.glob("*.html"), *site.folder.glob("docs/*.html")]
    urls = [site.url + file.relative_to(site.folder).as_posix() for file in others]
    findings = {}
    for url in [*urls, site.page_of(LECTURES[2])]:
        visit(page, url)
        findings[url] = serious_findings(page, require)
    assert {url: found for url, found in findings.items() if found} == {}


def test_the_front_page_has_a_live_slider_and_leads_to_the_lectures(site, page):
    visit(page, site.url)
    move(page.locator(".slider"))
    assert page.request.get(page.locator("link[rel~=icon]").evaluate("link => link.href")).ok
    assert (site.folder / ".nojekyll").exists()
    page.locator(".sidebar-tree").get_by_role("link", name="02").click()
    expect(page.locator("h1")).to_contain_text("Ridge")


@pytest.mark.parametrize(
    ("words", "lecture"), [("soft threshold", 5), ("Pseudoinverse", 3), ("hat matrix", 1)]
)
def test_search_finds_first_the_lecture_that_defines_a_term(site, page, words, lecture):
    visit(page, site.url)
    page.locator(".sidebar-search").fill(words)
    page.keyboard.press("Enter")
    first = page.locator("#search-results li a").first
    expect(first).to_have_attribute("href", re.compile(LECTURES[lecture].stem))
    expect(page.locator(".search-summary")).to_contain_text("Search finished")
    expect(page.locator("#search-results li .context").first).to_be_visible()


def test_no_worked_solution_is_published(site):
    (wheel,) = site.folder.glob("downloads/*.whl")
    names = [*map(str, site.folder.rglob("*")), *zipfile.ZipFile(wheel).namelist()]
    assert [name for name in names if re.search(r"\bsolutions\b", name)] == []


def test_handouts_have_page_numbers_that_run_through_the_course(site):
    from pypdf import PdfReader  # only the site's group of dependencies has it

    book = PdfReader(site.folder / "handouts" / "lecturelib.pdf")
    parts = [PdfReader(site.folder / "handouts" / f"{p.stem}.pdf") for p in LECTURES + PROJECTS]
    assert len(book.pages) == 1 + sum(len(part.pages) for part in parts)
    assert len(book.outline) == len(parts)
    for pdf in (book, *parts):
        assert pdf.pages[-1].extract_text().startswith(str(len(pdf.pages)))
        links = [note.get_object() for page in pdf.pages for note in page.get("/Annots", [])]
        assert not any(link.get("/A", {}).get("/URI", "").startswith("file:") for link in links)


def test_each_notebook_for_colab_runs_alone_and_replaces_no_package(site, require, tmp_path):
    python = os.environ.get("LECTURELIB_COLAB_PYTHON")
    require(python, "set LECTURELIB_COLAB_PYTHON to a Python with just .ci/colab.txt installed")

    def run(*arguments):
        clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(
            [python, "-m", *arguments], cwd=tmp_path, env=clean, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-6000:] + done.stderr
        return done.stdout

    before = set(run("pip", "list", "--format=freeze").split())
    assert not any(package.startswith("lecturelib") for package in before)
    for path in LECTURES + PROJECTS:
        notebook = nbformat.read(site.folder / "colab" / path.relative_to(COURSE), as_version=4)
        notebook.cells[0].metadata["tags"] = ["nbval-ignore-output"]  # pip's remarks
        (tmp_path / path.stem).mkdir()
        nbformat.write(notebook, tmp_path / path.stem / path.name)
    (tmp_path / "conftest.py").write_bytes((COURSE / "conftest.py").read_bytes())
    assert " passed" in run("pytest", "-q", "--nbval", "--nbval-current-env")
    assert before < set(run("pip", "list", "--format=freeze").split())
