"""The course in real JupyterLab, started by the `lecturelib` command."""

import re

import pytest
from playwright.sync_api import expect

from tools.browser import NOTEBOOK, PATIENCE, jupyterlab
from tools.refresh import NOTEBOOKS

RIDGE = NOTEBOOKS[2].name
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab") / "my lectures") as lab:
        lab.first_page = lab.page.evaluate(f"{NOTEBOOK}.context.path")
        yield lab


def first_slider(lab, name):
    lab.open(name)
    lab.run_all()
    figure = lab.sliders()[0]
    lab.scroll_to(figure)
    return figure


def press(figure, key):
    """Move the first slider by one step, and return the bytes of the new picture."""
    image = figure.locator("img")
    before = image.get_attribute("src")
    figure.locator(".noUi-handle").first.press(key)
    expect(image).not_to_have_attribute("src", before)
    return shown(figure)


def shown(figure):
    read = "async image => [...new Uint8Array(await (await fetch(image.src)).arrayBuffer())]"
    return bytes(figure.locator("img").evaluate(read))


def test_opens_the_start_page_on_localhost_behind_a_token(lab):
    assert lab.first_page == NOTEBOOKS[0].name
    assert lab.server["hostname"] == "127.0.0.1"
    stranger = lab.page.context.browser.new_context()
    assert stranger.request.get(f"{lab.server['url']}api/contents").status == 403
    stranger.close()


def test_a_key_press_changes_the_picture_and_the_still_is_hidden(lab):
    figure = first_slider(lab, RIDGE)
    start = shown(figure)
    assert press(figure, "ArrowRight") != start
    assert press(figure, "ArrowLeft") == start
    expect(
        figure.locator("xpath=ancestor::div[contains(@class, 'jp-Cell-outputArea')]").locator(
            "img:visible"
        )
    ).to_have_count(1)


def test_a_fast_drag_ends_on_the_last_value(lab):
    figure = first_slider(lab, NOTEBOOKS[0].name)
    handle = figure.locator(".noUi-handle")
    handle.hover()
    lab.page.mouse.down()
    lab.page.mouse.move(1270, handle.bounding_box()["y"], steps=60)
    lab.page.mouse.up()
    expect(figure.locator(".widget-readout")).to_have_text("= 1.0e+03")
    figure.evaluate(  # wait until no more pictures arrive
        """figure => new Promise(done => {
            let timer = setTimeout(done, 2000);
            const restart = () => { clearTimeout(timer); timer = setTimeout(done, 2000) };
            figure.addEventListener('load', restart, true);
        })"""
    )
    after_drag = shown(figure)
    press(figure, "ArrowLeft")
    assert press(figure, "ArrowRight") == after_drag


def test_a_notebook_saved_by_the_student_keeps_its_pictures_with_no_kernel(lab):
    first_slider(lab, RIDGE)
    lab.command("docmanager:save")
    lab.open(RIDGE, kernel=False)
    dead_widget = re.compile("Loading widget|model not found")
    cell = lab.page.locator(".jp-CodeCell", has_text=dead_widget).first
    cell.scroll_into_view_if_needed()
    expect(cell.locator("img")).to_be_visible()
    assert cell.locator("img").evaluate("image => image.naturalWidth") > 500


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_slide_fits_the_screen_with_its_maths_and_live_sliders(lab, path):
    lab.open(path.name)
    lab.run_all()
    on_slide = lab.page.locator(".jp-deck-mod-visible")
    too_tall, broken, sliders = {}, [], 0
    for name, height in lab.slides():
        if height > lab.page.viewport_size["height"]:
            too_tall[name] = height
        if on_slide.locator("mjx-merror").count():
            broken.append(name)
        for figure in on_slide.locator(".lecturelib-slider").all():
            expect(figure).to_be_in_viewport(ratio=0.99)
            sliders += 1
    assert (too_tall, broken) == ({}, [])
    assert sliders == len(lab.sliders()) > 0


def test_the_down_key_turns_to_the_next_slide(lab):
    lab.open(NOTEBOOKS[0].name)
    lab.page.locator(".jp-Cell p").first.click()
    lab.command("deck:start")
    heading = lab.page.locator(".jp-deck-mod-visible").get_by_role("heading")
    expect(heading).to_contain_text("Start here")
    lab.page.keyboard.press("ArrowDown")
    expect(heading).to_contain_text("Run a cell")
    lab.command("deck:stop")


def test_a_slider_moves_inside_the_deck(lab):
    figure = first_slider(lab, NOTEBOOKS[0].name)
    pictures = [
        (shown(figure), press(figure, "ArrowRight")) for _ in lab.slides() if figure.is_visible()
    ]
    ((before, after),) = pictures
    assert before != after
