"""Sliders in real JupyterLab, started by the `lecturelib` command, on a dense touch screen."""

import os
import re
import signal

import nbformat
import pytest
from playwright.sync_api import expect

from lecturelib.classroom.sliders.widget import asset
from tests.browser.slider_notebook import CELLS
from tools.browser import (
    NOTEBOOK,
    PATIENCE,
    another_screen,
    jupyterlab,
    place_in,
    swipe,
    write_notebook,
)

expect.set_options(timeout=PATIENCE)
KERNEL = f"{NOTEBOOK}.sessionContext.session.kernel"
NAME = "sliders.ipynb"
NOTE_FRAMES = """
drawn, frame = set(), {0}.frames.paint
{0}.frames.paint = lambda at, *more, **options: drawn.add(at[0]) or frame(at, *more, **options)
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "my lectures"
    with jupyterlab(folder, device_scale_factor=2, has_touch=True) as lab:
        write_notebook(folder / NAME, *CELLS)
        lab.folder, lab.running = folder, False
        yield lab


@pytest.fixture
def lab(server):
    """The test notebook, run. A test that spoils it sets `running` to False."""
    if not server.running:
        server.open(NAME)
        server.run_all()
        expect(server.page.locator(".lecturelib-player")).to_have_count(2)
        server.running = True
    return server


def figure_of(lab, number):
    figure = lab.sliders()[number]
    lab.scroll_to(figure)
    return figure


def expect_frame(figure, key):
    expect(figure.locator(".lecturelib-player")).to_have_attribute("data-shown", re.compile(key))


def slide_to(figure, index):
    handle = figure.locator(".noUi-handle").first
    while (now := round(float(handle.get_attribute("aria-valuenow")))) != index:
        handle.press("ArrowRight" if now < index else "ArrowLeft")


def in_kernel(lab, code):
    return lab.page.evaluate(
        f"code => {KERNEL}.requestExecute({{code}}).done.then(reply => reply.content.status)", code
    )


def wait_until(lab, condition):
    for _ in range(PATIENCE // 300):
        if in_kernel(lab, f"assert {condition}") == "ok":
            return
        lab.page.wait_for_timeout(300)
    pytest.fail(f"In the kernel, {condition} never came true.")


def test_one_sharp_picture_with_its_text_alternative(lab):
    figure = figure_of(lab, 0)
    picture = lab.page.get_by_role("img", name="A wave that tightens as k grows.")
    expect(picture).to_have_count(1)
    expect(picture).to_have_js_property("naturalWidth", 1400)
    assert picture.bounding_box()["width"] == 700
    expect(figure.locator(".noUi-handle")).to_have_attribute("aria-valuetext", "3")


def test_a_picture_in_use_follows_its_window_to_another_screen(lab):
    figure = figure_of(lab, 0)

    def expect_width_once_in_use(width):
        figure.locator(".noUi-handle").blur()
        figure.locator(".noUi-handle").focus()
        expect(figure.locator("img")).to_have_js_property("naturalWidth", width)

    with another_screen(lab.page, density=1):
        expect_width_once_in_use(700)
    expect_width_once_in_use(1400)


def test_every_kind_of_control_changes_the_picture(lab):
    figure = figure_of(lab, 0)
    pictures = set()
    for action, key in [
        (lambda: slide_to(figure, 4), "^4-0-0"),
        (figure.get_by_role("checkbox").check, "^4-1-0"),
        (figure.get_by_role("button", name="cosine").click, "^4-1-1"),
    ]:
        action()
        expect_frame(figure, key)
        pictures.add(figure.locator("img").screenshot())
    assert len(pictures) == 3


def test_frames_are_fetched_ahead_and_play_while_a_cell_runs(lab):
    figure = figure_of(lab, 0)
    count = NOTE_FRAMES.format("waves")
    assert in_kernel(lab, count) == "ok"
    slide_to(figure, 5)
    figure.get_by_role("button", name="sine", exact=True).click()
    figure.get_by_role("checkbox").check()
    figure.locator(".noUi-handle").focus()
    wait_until(lab, "{10, 11} <= drawn")
    lab.page.evaluate(f"void {KERNEL}.requestExecute({{code: 'import time; time.sleep(999)'}})")
    slide_to(figure, 10)
    expect_frame(figure, "^10-1-0")
    figure.get_by_role("checkbox").uncheck()
    figure.get_by_role("button", name="cosine").click()  # this frame has to wait
    expect(figure.get_by_role("status")).to_contain_text("busy")
    expect(figure.locator("img")).to_have_css("opacity", "0.35")
    lab.page.evaluate(f"{KERNEL}.interrupt()")
    expect_frame(figure, "^10-0-1")
    expect(figure.get_by_role("status")).to_be_empty()
    assert in_kernel(lab, "del waves.frames.paint") == "ok"


def test_a_frame_fetched_ahead_is_ready_for_the_next_screen_frame(lab):
    figure = figure_of(lab, 1)
    count = NOTE_FRAMES.format("points")
    assert in_kernel(lab, count) == "ok"
    figure.locator(".noUi-handle").first.focus()
    wait_until(lab, "10 in drawn")
    figure.evaluate(
        """figure => {
            const image = figure.querySelector("img");
            window.ready = [];
            const look = () => requestAnimationFrame(() => ready.push(image.complete));
            window.watcher = new MutationObserver(look);
            watcher.observe(image, { attributeFilter: ["src"] });
        }"""
    )
    for steps in range(1, 8):
        slide_to(figure, 2 + steps)
        lab.page.wait_for_function(f"ready.length >= {steps}")
    assert in_kernel(lab, "assert points.frames.trusted") == "ok"
    assert lab.page.evaluate("watcher.disconnect(), ready") == [True] * 7
    slide_to(figure, 2)
    assert in_kernel(lab, "del points.frames.paint") == "ok"


def test_no_frame_is_drawn_beside_a_cell_that_makes_figures(lab):
    figure = figure_of(lab, 1)
    cell = (
        NOTE_FRAMES.format("points")
        + """
import time
for _ in range(10):
    plt.figure(), plt.plot([0, 1]), time.sleep(0.2)
made, beside = len(plt.get_fignums()), len(drawn)
plt.close("all")
"""
    )
    lab.page.evaluate(f"code => void {KERNEL}.requestExecute({{code}})", cell)
    figure.hover()
    wait_until(lab, "drawn")
    assert in_kernel(lab, "del points.frames.paint; assert (made, beside) == (10, 0)") == "ok"


def test_the_frames_that_a_figure_keeps_are_capped(server):
    walk = """
    const element = document.createElement("div");
    element.append(new Image());
    const fetch = async (position) => ({ url: `data:,${position}`, bytes: 1e6 });
    const figure = { shape: [200], start: [0], points: [] };
    const player = new Player(element, figure, { ahead: 120, fetch });
    player.attended = true;
    const kept = [];
    for (let index = 0; index < 200; index += 40) {
      player.show([index]);
      await new Promise((resolve) => setTimeout(resolve, 2 * PAUSE));
      kept.push(player.bytes());
    }
    player.close();
    return kept;
    """
    script = asset("grips.js") + asset("player.js") + walk
    assert max(server.page.evaluate(f"async () => {{ {script} }}")) == 16e6


def test_a_failure_is_shown_as_text_that_the_dark_theme_leaves_readable(lab):
    figure = figure_of(lab, 0)
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    slide_to(figure, 11)
    note = figure.get_by_role("status")
    expect(note).to_contain_text(re.compile(r"KeyError: '<b>'\s+at line \d+: ax.plot"))
    expect(note).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(note).to_have_css("color", "rgb(176, 0, 32)")
    slide_to(figure, 10)
    expect(note).to_be_empty()


def test_a_fast_drag_ends_on_the_last_value(lab):
    figure, mouse = figure_of(lab, 0), lab.page.mouse
    slide_to(figure, 9)
    figure.locator(".noUi-handle").hover()
    mouse.down()
    mouse.move(0, place_in(figure.locator(".noUi-handle"), 0, 0.5)[1], steps=20)
    mouse.up()
    expect(figure.locator(".widget-readout")).to_have_text("= 0")
    expect_frame(figure, "^0-")


def test_the_nearest_point_follows_the_mouse_and_a_finger(lab):
    figure, mouse = figure_of(lab, 1), lab.page.mouse
    axes = figure.locator(".lecturelib-field").first
    mouse.move(*place_in(axes, 0.25, 0.7))
    mouse.down()
    mouse.move(*place_in(axes, 0.4, 0.1), steps=5)
    mouse.up()
    expect_frame(figure, "^4-9-8-8$")
    swipe(lab.page, place_in(axes, 0.8, 0.2), place_in(axes, 0.9, 0.9))
    expect_frame(figure, "^4-9-9-1$")
    expect(figure.locator(".widget-readout")).to_have_text(["= 4", "= 9", "= 9", "= 1"])


def test_only_the_cursor_that_is_seen_blinks(lab):
    blinking = """() => [...document.querySelectorAll(".cm-cursorLayer")]
        .filter(layer => getComputedStyle(layer).animationName !== "none").length"""
    lab.page.locator(".cm-content:visible").first.click()
    lab.page.wait_for_function(f"({blinking})() > 0")
    figure_of(lab, 1).locator(".noUi-handle").first.focus()
    expect(lab.page.locator(".cm-focused")).to_have_count(0)
    assert lab.page.evaluate(blinking) == 0


def test_a_slow_frame_is_waited_for_and_leaves_the_status_bar_alone(lab):
    figure, gate = figure_of(lab, 1), lab.folder / "gate"
    slow = f"""
import os, time
def held_up(*request, frame=points.frames.paint, **options):
    while not os.path.exists({str(gate)!r}):
        time.sleep(0.05)
    return frame(*request, **options)
points.frames.paint = held_up
"""
    assert in_kernel(lab, slow) == "ok"
    for place in (0.01, 0.01), (0.99, 0.99):  # both points move, and no such frame is fetched ahead
        lab.page.mouse.click(*place_in(figure.locator(".lecturelib-field").first, *place))
    try:
        expect(figure.get_by_role("status")).to_contain_text("Python is")
        assert "busy" in figure.get_by_role("status").text_content()
        assert lab.page.evaluate(f"{KERNEL}.status") == "idle"
    finally:
        gate.touch()
    expect(figure.get_by_role("status")).to_be_empty()
    assert in_kernel(lab, "del points.frames.paint") == "ok"


def test_a_screen_reader_is_told_what_the_frame_at_rest_says(lab):
    figure = figure_of(lab, 0)
    slide_to(figure, 7)
    expect(figure.locator("[aria-live]")).to_have_text("7 radians")
    expect(figure.locator("img")).to_have_attribute("alt", re.compile(r"grows\. .* 7 radians$"))


@pytest.mark.exhaustive
def test_a_broken_short_cut_is_found_at_rest_and_its_frames_are_dropped(server):
    server.running = False
    server.open(NAME)
    server.run_all()
    # The first frame stays sound, so that wrong ones are fetched ahead before any is found out.
    breaking = """
from lecturelib.classroom.sliders.widget import _address
paint = waves.frames.paint
def upside_down(at, ratio=1, in_full=False):
    own = paint(at, ratio, in_full)
    wrong = waves.frames.trusted and not in_full and at[0] > 4
    return own._replace(picture=own.picture.rotate(180)) if wrong else own
waves.frames.paint = upside_down
"""
    assert in_kernel(server, breaking + NOTE_FRAMES.format("waves")) == "ok"
    figure = figure_of(server, 0)
    figure.locator(".noUi-handle").focus()
    wait_until(server, "10 in drawn and waves.frames.trusted")
    slide_to(figure, 5)
    wait_until(server, "not waves.frames.trusted")
    slide_to(figure, 6)
    expect_frame(figure, "^6-")
    shown = figure.locator("img").get_attribute("src")
    assert in_kernel(server, f"assert _address(waves.picture([6, 0, 0], 2)) == {shown!r}") == "ok"


@pytest.mark.exhaustive
def test_sliders_work_after_the_page_has_stalled_while_they_loaded(server):
    # anywidget loads a script from a blob, and gives it two seconds.
    stall = """() => {
        const address = URL.createObjectURL;
        URL.createObjectURL = (blob) => {
            URL.createObjectURL = address;
            for (const end = Date.now() + 2500; Date.now() < end; );
            return address(blob);
        };
    }"""
    server.running = False
    server.open(NAME)
    server.page.evaluate(stall)
    server.run_all()
    expect(server.page.locator(".lecturelib-player")).to_have_count(2)
    slide_to(figure := figure_of(server, 0), 9)
    expect_frame(figure, "^9-")
    server.running = True


@pytest.mark.exhaustive
def test_a_saved_notebook_says_what_to_do_once_restarted_or_reopened(lab):
    figure, lab.running = figure_of(lab, 0), False
    lab.page.evaluate(f"{NOTEBOOK}.context.model.dirty = true")
    figure.locator(".noUi-handle").press("Control+s")
    lab.page.wait_for_function(f"!{NOTEBOOK}.context.model.dirty")
    lab.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    slide_to(figure, 2)
    expect(figure.get_by_role("status")).to_contain_text("Run the cells above")

    lab.open(NAME)
    outputs = lab.page.locator(".jp-Cell-outputArea:visible").first
    expect(outputs.get_by_role("img", name="A wave that tightens")).to_be_visible()
    expect(outputs).to_contain_text("Shown at k = 3, grid = no, wave = sine.")
    expect(outputs.get_by_text("model not found")).to_be_attached()
    expect(outputs.get_by_text("model not found")).to_be_hidden()
    words = "node => getComputedStyle(node, '::before').content"
    assert "Run All Cells" in outputs.locator(".jp-OutputArea-output").first.evaluate(words)

    notebook = nbformat.read(lab.folder / NAME, as_version=4)
    notebook.cells[0].source += "  # changed elsewhere, and so not trusted"
    nbformat.write(notebook, lab.folder / "untrusted.ipynb")
    lab.open("untrusted.ipynb")
    expect(outputs.locator("img:visible")).to_have_count(1)
    expect(outputs.get_by_text("Run > Run All Cells")).to_be_visible()
    expect(outputs).not_to_contain_text("model not found")
    lab.page.get_by_role("menuitem", name="Run", exact=True).click()
    lab.page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    expect(lab.page.locator(".lecturelib-player")).to_have_count(2)


@pytest.mark.exhaustive
def test_a_stopped_server_says_what_to_do(lab):  # last, since it leaves no server
    figure = figure_of(lab, 0)
    lab.page.add_locator_handler(
        lab.page.locator(".jp-Dialog"), lambda dialog: dialog.get_by_text("Close").click()
    )
    os.kill(lab.server["pid"], signal.SIGTERM)
    lab.page.wait_for_function(f"{KERNEL}?.connectionStatus !== 'connected'")
    slide_to(figure, 7)
    expect(figure.get_by_role("status")).to_contain_text("start Jupyter again")
    expect(figure.locator("img")).to_have_css("opacity", "0.35")
