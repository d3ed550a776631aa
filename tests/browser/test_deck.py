"""The show in real JupyterLab, started by the `lecturelib` command with a new user's settings."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tests.lectures.course import cells, each
from tools.browser import NOTEBOOK, PATIENCE, jupyterlab
from tools.deck import SHOWN, slides, start_show
from tools.refresh import LECTURES

expect.set_options(timeout=PATIENCE)

SLIDER = """fig, ax = plt.subplots()
@explore(fig, slope=range(9))
def line(slope=0):
    ax.plot([0, slope])"""
IMPORTS = "import matplotlib.pyplot as plt\nfrom lecturelib.classroom import explore\nruns = []"
TALK = [
    ("title", "slide", new_markdown_cell("# A talk")),
    ("imports", "skip", new_code_cell(IMPORTS)),
    ("no-heading", "slide", new_markdown_cell("Drag it.")),
    ("slider", None, new_code_cell(SLIDER)),
    ("aside", "skip", new_markdown_cell("Said aloud.")),
    ("answer", "fragment", new_markdown_cell("It tilts,")),
    ("more", None, new_markdown_cell("and more,")),
    ("most", None, new_markdown_cell("and most.")),
    ("section", "slide", new_markdown_cell("## A section")),
    ("count", None, new_code_cell("runs.append(1)\nprint('run', len(runs))")),
    ("end", "slide", new_markdown_cell("The end.")),
    ("afterword", "skip", new_markdown_cell("Not shown.")),
]
PRESSES = [
    ["title"],
    ["no-heading", "slider"],
    ["no-heading", "slider", "answer", "more", "most"],
    ["section", "count"],
    ["end"],
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "my lectures"
    with jupyterlab(folder) as lab:
        lab.first_page = lab.page.evaluate(f"{NOTEBOOK}.context.path")
        for name, kind, cell in TALK:
            cell.update(id=name, metadata={"slideshow": {"slide_type": kind}} if kind else {})
        talk = nbformat.read(LECTURES[0], as_version=4)
        talk.cells = [cell for *_, cell in TALK]
        nbformat.write(talk, folder / "talk.ipynb")
        yield lab


@pytest.fixture
def show(lab):
    if lab.page.evaluate(f"{NOTEBOOK}.context.path") != "talk.ipynb":
        lab.open("talk.ipynb")
        lab.run_all()
    start_show(lab)
    yield lab
    lab.command("deck:stop")


def press(lab, *keys):
    """Press the keys, and return the ids of the cells on the screen."""
    for key in keys:
        lab.page.keyboard.press(key)
    return lab.page.evaluate(SHOWN)


def test_opens_the_start_page_on_localhost_behind_a_token(lab):
    assert lab.first_page == LECTURES[0].name
    assert lab.server["hostname"] == "127.0.0.1"
    stranger = lab.page.context.browser.new_context()
    assert stranger.request.get(f"{lab.server['url']}api/contents").status == 403
    stranger.close()


def test_no_news_pops_up(lab):
    news = "window.jupyterapp.isPluginActivated('@jupyterlab/apputils-extension:announcements')"
    assert not lab.page.evaluate(news)
    expect(lab.page.get_by_text("Jupyter news")).to_have_count(0)


@pytest.mark.parametrize(
    ("forward", "back"),
    [
        ("PageDown", "PageUp"),
        ("ArrowRight", "ArrowLeft"),
        ("ArrowDown", "ArrowUp"),
        ("Space", "Shift+Space"),
    ],
)
def test_each_press_goes_one_slide_or_fragment_and_stops_at_the_ends(show, forward, back):
    assert [press(show, forward) for _ in PRESSES] == [*PRESSES[1:], PRESSES[-1]]
    assert [press(show, back) for _ in PRESSES] == [*PRESSES[-2::-1], PRESSES[0]]
    assert press(show, forward, forward, "Home") == PRESSES[0]


def test_a_slider_keeps_the_arrows_but_not_the_clicker(show):
    press(show, "PageDown")
    handle, readout = show.page.locator(".noUi-handle"), show.page.locator(".widget-readout")
    handle.hover()
    show.page.mouse.down()
    show.page.mouse.move(1270, handle.bounding_box()["y"], steps=5)
    show.page.mouse.up()
    expect(readout).to_contain_text("8")
    assert press(show, "ArrowLeft") == PRESSES[1]
    expect(readout).to_contain_text("7")
    assert press(show, "PageDown") == PRESSES[2]
    assert press(show, "ArrowRight") == PRESSES[3]
    expect(readout).to_contain_text("7")


def test_a_cell_is_edited_and_run_without_turning_the_page(show):
    assert press(show, "PageDown", "PageDown", "PageDown", "Shift+Enter") == PRESSES[3]
    expect(show.page.locator(".jp-deck-mod-visible .jp-OutputArea")).to_contain_text("run 2")
    show.page.locator(".jp-deck-mod-visible .cm-line", has_text="print").click()
    typed = ["End", "ArrowLeft", "Space", "*", "Space", "9", "Shift+Enter"]
    assert press(show, *typed) == PRESSES[3]
    expect(show.page.locator(".jp-deck-mod-visible .jp-OutputArea")).to_contain_text("run 27")
    show.page.locator(".jp-deck-mod-visible .cm-line", has_text="print").click()
    assert press(show, "PageDown") == PRESSES[4]


@pytest.mark.exhaustive
@each(LECTURES)
def test_every_cell_is_reached_and_every_slide_fits_with_its_maths_and_live_sliders(lab, path):
    lab.open(path.name)
    lab.run_all()
    walked = []
    for slide in slides(lab):
        walked.append(slide)
        for figure in lab.page.locator(".jp-deck-mod-visible .lecturelib-slider").all():
            expect(figure).to_be_in_viewport(ratio=0.99)
    assert [slide for slide in walked if slide.height > 720 or slide.broken_formulas] == []
    skipped = {"slide_type": "skip"}
    playing = [cell.id for cell in cells(path) if cell.metadata.get("slideshow") != skipped]
    assert [name for slide in walked for name in slide.cells] == playing
    assert len(lab.sliders()) == sum("@explore(" in cell.source for cell in cells(path, "code"))


def test_a_tab_closed_during_a_show_does_not_trap_the_next_lecture(lab):
    setting = "jupyterapp.serviceManager.settings.fetch('@deathbeds/jupyterlab-deck:plugin')"
    start_show(lab)
    while not lab.page.evaluate(f"{setting}.then(found => found.settings.active)"):
        lab.page.wait_for_timeout(50)
    lab.page.goto("about:blank")
    lab.page.goto(f"{lab.server['url']}lab/tree/{LECTURES[1].name}")
    expect(lab.page.get_by_role("heading", level=1).last).to_be_attached()
    lab.page.evaluate("window.jupyterapp.restored.then(() => {})")
    lab.page.wait_for_timeout(1000)  # a show that was going to resume has done so by now
    expect(lab.page.get_by_role("menuitem", name="Kernel")).to_be_visible()
    assert lab.page.evaluate("document.body.dataset.jpDeckMode") is None
