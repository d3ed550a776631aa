"""The whole site, built by its command and served as plain files from this machine.

These are in one file so that the site is built once. LECTURELIB_SITE names a folder in which to
keep it, and a site that is already there is tested as it is.
"""

import functools
import importlib.util
import os
import re
import statistics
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

from lecturelib.classroom.exercises.sheets import find
from tests.lectures.course import cells, each, stubs
from tools.browser import CHROMIUM, PATIENCE, browser_page
from tools.deck import BROKEN_MATHS
from tools.questions import questions_in
from tools.refresh import COURSE, LECTURES, PROJECTS, ROOT

pytestmark = pytest.mark.exhaustive
expect.set_options(timeout=PATIENCE)
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
# The browser evaluates XPath itself. For CSS, Playwright walks the whole page before each action.
SLIDERS = "xpath=//div[@class='slider']"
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
PICTURES = """images => Promise.all(images.map(async image => {
    image.loading = "eager";
    if (!image.complete) await new Promise(done => image.addEventListener("load", done));
    const {left, right} = image.getBoundingClientRect();
    const density = image.naturalWidth / image.getAttribute("width");
    return {alt: image.alt, left, right, density};
}))"""
BYTES_LOADED = """performance.getEntries().filter(({name}) => !name.includes("/mathjax/"))
    .reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0)"""
FOCUS_IF_HIDDEN = """() => {
    const node = document.activeElement;
    const seen = [...node.getClientRects()].some(({left, right, top, bottom}) => {
        const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
        const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
        return node.contains(document.elementFromPoint(x, y));
    });
    return seen || node === document.body ? null : node.outerHTML.slice(0, 100);
}"""
ONLY_IN_JUPYTER = re.compile(
    r"Shift\+Enter|Kernel ▸|check\.(hint|number|solution)|Unanswered|Right: \w+ agrees"
    r"|put your number here|compute it here|# Your work|Your (report|answers to part \d)\."
)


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
    root = Path(os.environ.get("LECTURELIB_SITE") or tmp_path_factory.mktemp("host")).resolve()
    record = root / "port"  # the site's links hold it
    port = int(record.read_text()) if record.exists() else 0
    handler = functools.partial(QuietHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        # In a subfolder, as on most hosts.
        site = Site(f"http://127.0.0.1:{server.server_port}/course/", root / "course")
        command = [sys.executable, "-m", "tools.site", site.folder, "--url", site.url]
        if not port:
            subprocess.run(command, cwd=ROOT, check=True)
            record.write_text(str(server.server_port))
        threading.Thread(target=server.serve_forever).start()
        yield site
        server.shutdown()


@pytest.fixture(scope="module")
def handout(site):
    """Open a PDF by its name. Each is parsed only once."""
    from pypdf import PdfReader  # only the site's group of dependencies has it

    return functools.cache(lambda name: PdfReader(site.folder / "handouts" / f"{name}.pdf"))


@pytest.fixture(scope="module")
def window(site):
    """One for all the tests, since Chromium takes far longer to open a window than a tab."""
    with browser_page() as page:
        window = page.context.browser.new_context(viewport=page.viewport_size)
        window.set_default_timeout(PATIENCE)
        window.new_page()  # or it would close with each test's tab
        yield window


@pytest.fixture
def page(site, window):
    """A page that fails its test if it asks another host, or asks for a missing file."""
    faults = []
    with window.new_page() as page:
        page.route(  # which also turns the cache off, so every test loads all that it needs
            re.compile(f"^(?!{re.escape(site.url)})"),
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
    page.set_viewport_size({"width": 390, "height": 700})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    visit(page, site.page_of(path))
    sliders = page.locator(SLIDERS).all()
    assert sum("/frames/" in url for url in requests) <= len(sliders)
    assert len(sliders) == sum("@explore(" in cell.source for cell in cells(path, "code"))

    article = page.locator("article")
    assert not ONLY_IN_JUPYTER.search(article.text_content())
    findings = sum(cell.source.count("check.number(") for cell in cells(path, "code"))
    assert article.locator(".finding").count() == findings
    assert article.locator(".question").count() == len(questions_in(path))
    assert article.locator("summary", has_text="Hint").count() >= len(stubs(path)) > 0
    for url in article.locator(".edition a").evaluate_all("links => links.map(link => link.href)"):
        assert page.request.head(url).ok

    assert page.locator("mjx-container").count() == page.locator(".math").count() > 0
    assert page.locator(f"{BROKEN_MATHS}, mjx-container[tabindex]").count() == 0
    assert article.locator("p", has_text="$").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate(CUT_OFF_WITHOUT_A_SIGN) == []
    assert (pictures := article.locator("img").evaluate_all(PICTURES))
    for picture in pictures:
        assert picture["alt"].count(" ") >= 4 and picture["density"] >= 2
        assert 0 <= picture["left"] < picture["right"] <= 390
    assert 100e3 < page.evaluate(BYTES_LOADED) < 1.5e6
    assert serious_findings(page, require) == []
    for slider in sliders:
        assert slider.bounding_box()["height"] < 600
        move(slider)


def test_the_site_is_light(site):
    assert sum(file.stat().st_size for file in site.folder.rglob("*")) < 330e6
    steps = [file.stat().st_size for file in site.folder.glob("frames/*/*/[0-9]*.webp")]
    assert statistics.median(steps) < 25e3


def test_a_question_opens_one_reply_at_a_time(site, page):
    visit(page, site.page_of(LECTURES[0]))
    question = page.locator(".question").first
    for number, option in enumerate(questions_in(LECTURES[0])[0].options):
        question.locator("summary").nth(number).press("Enter")
        replies = re.findall(r"\b(Yes|No)\.", question.inner_text())
        assert replies == ["Yes" if option.right else "No"]
    expect(page.locator(".key")).to_be_hidden()


def test_a_box_marks_a_finding_as_the_notebook_does(site, page):
    visit(page, site.page_of(LECTURES[4]))
    box, finding = page.locator(".finding"), find("noisy_score", COURSE.glob("exercises/*.py"))
    answer = finding()
    replies = {f" {answer:.3g}".replace("-", "−"): "Right.", "1e300": "Wrong.", "0,5": "no commas"}
    replies |= {f"{wrong():.4g}": message for message, wrong in finding.mistakes.items()}
    for typed, reply in replies.items():
        box.get_by_role("textbox").fill(typed)
        page.keyboard.press("Enter")
        expect(box.get_by_role("status")).to_contain_text(reply)


@pytest.mark.parametrize("size", [(1280, 800), (640, 400)], ids=["laptop", "zoomed to 200%"])
def test_the_focus_is_always_seen_and_keys_open_the_drawers(site, page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    visit(page, site.page_of(LECTURES[0]))
    for key in ("Tab", "Shift+Tab"):
        page.evaluate("window.visited = new Set()")
        page.keyboard.press(key)
        while page.evaluate("visited.size < visited.add(document.activeElement).size"):
            assert page.evaluate(FOCUS_IF_HIDDEN) is None
            page.keyboard.press(key)
        assert page.evaluate("visited.size") > page.locator(".option").count()
    assert (buttons := page.locator("label[role=button]:visible").all())
    for button in buttons:
        button.press("Enter")
        expect(page.locator("aside :focus")).to_be_in_viewport(ratio=0.9)
        page.keyboard.press("Escape")
        expect(button).to_be_focused()
        expect(button).to_have_attribute("aria-expanded", "false")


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
    move(page.locator(SLIDERS))
    assert page.request.get(page.locator("link[rel~=icon]").evaluate("link => link.href")).ok
    assert (site.folder / ".nojekyll").exists()
    page.locator(".sidebar-tree").get_by_role("link", name="02").click()
    expect(page.locator("h1")).to_contain_text("Ridge")


def test_search_finds_first_the_section_that_defines_a_term(site, page):
    defining = {
        "soft threshold": (5, "soft thresholding"),
        "Pseudoinverse": (3, "pseudoinverse"),
        "hat matrix": (1, "hat matrix"),
        "regularization": (2, "regularisation"),
        "one standard error": (8, "one-standard-error rule"),
        "p-value": (13, "p-value"),
        "F-test": (17, "F-test"),
    }
    visit(page, site.url)
    for words, (lecture, term) in defining.items():
        page.locator(".sidebar-search").fill(words)
        page.keyboard.press("Enter")
        page.wait_for_url(re.compile(r"/search\.html"))  # polling a page while it loads is costly
        expect(page.locator("#search-status")).to_contain_text(words)
        first = page.locator("#search-results a").first
        assert LECTURES[lecture].stem in first.get_attribute("href"), words
        assert not re.search(r"\\[a-z(]|\$|\bax\.", page.locator("#search-results").inner_text())
        first.click()
        page.wait_for_url(re.compile(LECTURES[lecture].stem))
        section = page.locator(":target")
        expect(section.locator("dfn, h3", has_text=term).first).to_be_visible()


def test_the_index_holds_terms_only(site, page):
    visit(page, site.url + "genindex.html")
    entries = page.locator("article li > a:first-child").all_inner_texts()
    assert {"hat matrix", "lasso", "Gaussian process"} <= set(entries)
    assert [entry for entry in entries if re.match("(?i)(drag|move|raise|lower) ", entry)] == []


def test_no_worked_solution_is_published(site):
    (wheel,) = site.folder.glob("downloads/*.whl")
    names = [*map(str, site.folder.rglob("*")), *zipfile.ZipFile(wheel).namelist()]
    assert [name for name in names if re.search(r"\bsolutions\b", name)] == []


def links_on(page):
    return [note.get_object() for note in page.get("/Annots", [])]


def test_handouts_have_page_numbers_that_run_through_the_course(handout):
    book = handout("lecturelib")
    parts = [handout(path.stem) for path in LECTURES + PROJECTS]
    assert len(book.pages) == 1 + sum(len(part.pages) for part in parts)
    assert len(book.outline) == len(parts)
    for pdf in (book, *parts):
        assert pdf.pages[-1].extract_text().startswith(str(len(pdf.pages)))
        links = [link for page in pdf.pages for link in links_on(page)]
        assert not any(link.get("/A", {}).get("/URI", "").startswith("file:") for link in links)


def test_the_book_leads_within_itself(handout):
    book = handout("lecturelib")
    chapters = [chapter.page for chapter in book.outline]
    assert [link["/Dest"][0] for link in links_on(book.pages[0])] == chapters
    links = [link for page in book.pages[1:] for link in links_on(page)]
    assert sum(link.get("/Dest", [None])[0] in chapters for link in links) > len(chapters)
    to_lectures = [link for link in links if "/notebooks/" in link.get("/A", {}).get("/URI", "")]
    live = sum(
        1 + sum("@explore(" in cell.source for cell in cells(path, "code"))
        for path in LECTURES + PROJECTS
    )
    assert len({link["/A"]["/URI"] for link in to_lectures}) == live


@each(LECTURES)
def test_a_handout_has_every_frame_described_and_the_key_at_its_end(site, handout, path):
    pages = handout(path.stem).pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    lecture, _, key = text.partition("Key to the questions")
    questions = questions_in(path)
    assert re.findall(r"Question (\d+)", lecture) == [str(n + 1) for n in range(len(questions))]
    assert lecture.count(" C. ") >= len(questions)
    assert not re.search(r" [A-D]\. [^.]* (Yes|No)\. ", lecture)
    assert re.findall(r"Question \d+: (\w)", key) == [q.answer.letter for q in questions]
    assert len(re.findall(r"Not [A-D]\.", key)) == sum(len(q.options) - 1 for q in questions)
    code = "".join(cell.source for cell in cells(path, "code"))
    assert lecture.count("Shown at") == code.count("@explore(") + code.count(".show_at(")
    addresses = {link.get("/A", {}).get("/URI") for page in pages for link in links_on(page)}
    assert {site.page_of(path), f"{site.page_of(path)}#figure-0"} <= addresses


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
