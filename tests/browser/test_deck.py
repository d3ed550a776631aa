"""The show in real JupyterLab, started by the `lecturelib` command with a new user's settings."""

import io

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image
from playwright.sync_api import expect

from tests.browser.slider_notebook import QUESTION
from tools.browser import NOTEBOOK, PATIENCE, jupyterlab
from tools.deck import CELLS, SHOWN, slides, start_show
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
    ("more", "", new_markdown_cell("and more,")),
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


LIVE = [
    ("opening", "slide", new_markdown_cell("# Live")),
    ("noise", "slide", new_code_cell("noise = 1")),
    ("hidden", "skip", new_code_cell("variance = noise**2 / (noise != 0)")),
    ("result", None, new_code_cell("print('variance', variance)")),
    ("question", "slide", new_markdown_cell(QUESTION)),
    ("hidden-too", "skip", new_code_cell("total = 10 * variance")),
    ("later", "slide", new_markdown_cell("## Later")),
    ("total", None, new_code_cell("print('total', total)")),
]


def write_talk(path, rows):
    for name, kind, cell in rows:
        cell.update(id=name, metadata={} if kind is None else {"slideshow": {"slide_type": kind}})
    talk = nbformat.read(LECTURES[0], as_version=4)
    talk.cells = [cell for *_, cell in rows]
    nbformat.write(talk, path)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "my lectures"
    with jupyterlab(folder) as lab:
        lab.first_page = lab.page.evaluate(f"{NOTEBOOK}.context.path")
        write_talk(folder / "talk.ipynb", TALK)
        write_talk(folder / "live.ipynb", LIVE)
        yield lab


def presented(lab, name):
    if lab.page.evaluate(f"{NOTEBOOK}.context.path") != name:
        lab.open(name)
        lab.run_all()
    start_show(lab)
    yield lab
    lab.command("deck:stop")


@pytest.fixture
def show(lab):
    yield from presented(lab, "talk.ipynb")


@pytest.fixture
def live(lab):
    yield from presented(lab, "live.ipynb")


def output(lab):
    return lab.page.locator(".jp-deck-mod-visible .jp-OutputArea").last


def signs(lab):
    return lab.page.locator(".lecturelib-signs")


def retype(lab, old, new):
    """Replace the line on the slide that holds `old`, as a presenter would."""
    lab.page.locator(".jp-deck-mod-visible .cm-line", has_text=old).click()
    press(lab, "End", "Shift+Home")
    lab.page.keyboard.insert_text(new)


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


def test_touching_the_slider_leaves_its_answer_on_the_screen(show):
    press(show, "PageDown", "PageDown")
    show.page.locator(".noUi-handle").click()
    assert press(show) == PRESSES[2]
    assert press(show, "PageDown") == PRESSES[3]


def test_the_arrows_on_the_screen_go_as_the_clicker_does(show):
    for arrow, cells_shown in [
        *zip(["forward"] * 3, PRESSES[1:], strict=False),
        ("back", PRESSES[2]),
    ]:
        show.page.locator(f".jp-deck-mod-direction-{arrow}").click(force=True)
        assert press(show) == cells_shown


def test_slides_are_numbered_and_a_number_or_a_section_jumps(show):
    expect(signs(show)).to_contain_text("1 / 4")
    assert press(show, "3", "Enter") == PRESSES[3]
    expect(signs(show)).to_contain_text("3 / 4")
    expect(signs(show).locator("option:checked")).to_have_text("A section")
    assert press(show, "9", "9", "Enter") == PRESSES[3]
    signs(show).locator("select").select_option(label="A talk")
    assert press(show, "ArrowRight") == PRESSES[1]


def test_b_blanks_the_screen_and_no_stray_key_edits_the_lecture(show):
    lecture = f"{CELLS}.map(({{model}}) => [model.type, model.sharedModel.getSource()])"
    before = show.page.evaluate(lecture)
    press(show, "b")
    assert Image.open(io.BytesIO(show.page.screenshot())).convert("L").getextrema() == (0, 0)
    assert press(show, "PageDown") == PRESSES[0]
    stray = [*"axddyvmr1", "Shift+M", "Enter", "Alt+Enter", "Control+Shift+ArrowDown"]
    press(show, *stray, "PageDown")
    show.page.locator(".noUi-handle").click()
    press(show, *stray)
    assert show.page.evaluate(lecture) == before


def test_the_deck_tool_finds_every_slide(show):
    assert [slide.cells for slide in slides(show)] == [PRESSES[0], *PRESSES[2:]]


def test_the_next_press_opens_the_right_option_and_only_one_is_open(live):
    opened = live.page.locator(".option[open]")
    assert press(live, "PageDown", "PageDown") == ["question"]
    expect(live.page.locator(".option > summary mjx-container")).to_have_count(3)
    expect(opened).to_have_count(0)
    live.page.locator(".option > summary").first.click()
    expect(opened).to_contain_text("No. a")
    assert press(live, "ArrowRight") == ["question"]
    expect(opened).to_have_count(1)
    expect(opened).to_contain_text("Yes. b")
    assert press(live, "PageDown") == ["later", "total"]
    assert press(live, "PageUp", "PageUp") == ["question"]
    expect(opened).to_have_count(0)


def test_outside_the_show_neither_a_double_click_nor_enter_shows_the_replies(live):
    live.command("deck:stop")
    last = live.page.locator(".option > summary").last
    last.dblclick()
    last.press("Enter")
    expect(live.page.locator(".option[open]")).to_contain_text("No. c")
    expect(last).to_be_visible()


def test_an_edit_reaches_every_later_slide_through_the_skipped_cells(live):
    press(live, "PageDown")
    retype(live, "noise =", "noise = 3")
    assert press(live, "Shift+Enter") == ["noise", "result"]
    expect(output(live)).to_have_text("variance 9.0")
    press(live, "4", "Enter")
    expect(output(live)).to_have_text("total 90.0")

    press(live, "2", "Enter")
    retype(live, "noise =", "noise = 2")
    press(live, "PageDown", "PageDown", "PageDown")  # and no Shift+Enter
    expect(output(live)).to_have_text("total 40.0")


# Once the kernel has had the slide's last cell, and before the page can hear of any error.
JUMP_UNAWARE = f"""() => {{
    const {{ anyMessage }} = {NOTEBOOK}.sessionContext.session.kernel;
    anyMessage.connect(function jump(_, {{ msg }}) {{
        if (!msg.content.code?.includes("print('variance'")) return;
        anyMessage.disconnect(jump);
        for (const end = Date.now() + 1000; Date.now() < end; );
        for (const key of ["4", "Enter"])
            document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {{ key }}));
    }});
}}"""


@pytest.mark.parametrize("jumps", ["before the error is known", "after"])
def test_an_error_in_a_skipped_cell_is_named_and_leaves_no_old_result(live, jumps):
    press(live, "PageDown")
    retype(live, "noise =", "noise = 0")
    if jumps == "after":
        press(live, "Shift+Enter")
        expect(signs(live)).to_contain_text("Error")
        press(live, "4", "Enter")
    else:
        live.page.evaluate(JUMP_UNAWARE)
        press(live, "Shift+Enter")
    expect(signs(live)).to_contain_text("4 / 4")
    expect(signs(live)).to_contain_text("ZeroDivisionError in the cell hidden")
    expect(output(live)).to_have_text("")
    press(live, "2", "Enter")
    retype(live, "noise =", "noise = 1")
    press(live, "Shift+Enter")
    expect(output(live)).to_have_text("variance 1.0")
    expect(signs(live)).not_to_contain_text("Error")


@pytest.mark.exhaustive
def test_leaving_the_show_keeps_the_place(lab):
    lab.open(LECTURES[2].name)
    start_show(lab)
    shown = press(lab, "2", "0", "Enter")  # at once, before JupyterLab has built those cells
    expect(lab.page.locator(".jp-deck-mod-visible .jp-Cell-inputWrapper").first).to_be_attached()
    lab.command("deck:stop")
    expect(lab.page.locator(".jp-Cell.jp-mod-active:visible")).to_be_in_viewport()
    lab.command("deck:start")
    expect(signs(lab)).to_contain_text("20 /")
    assert press(lab) == shown
    lab.command("deck:stop")


# Late in the file: for seconds after a reload, JupyterLab may bring that notebook to the front.
@pytest.mark.exhaustive
@pytest.mark.parametrize("mishap", ["restart", "reload"])
def test_after_a_mishap_the_place_is_kept_and_one_key_revives_it(live, mishap):
    press(live, "4", "Enter")
    live.page.evaluate(f"{CELLS}.at(-1).model.outputs.clear()")
    if mishap == "restart":
        live.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    else:
        live.page.evaluate(f"{NOTEBOOK}.context.save()")
        live.page.reload()
    expect(signs(live)).to_contain_text("4 / 4")
    expect(signs(live)).to_contain_text("Shift+Enter")
    assert press(live, "Shift+Enter") == ["later", "total"]
    expect(output(live)).to_contain_text("total")


@pytest.mark.exhaustive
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
