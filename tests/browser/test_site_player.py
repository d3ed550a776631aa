"""The site's sliders on a page of their own, with a host that can be slow or fail."""

import io
import shutil

import matplotlib as mpl
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from lecturelib.classroom import sliders
from tests.browser.slider_notebook import CELLS
from tools.browser import PATIENCE, browser_page, place_in, swipe
from tools.refresh import ROOT
from tools.site.frames import export

pytestmark = pytest.mark.exhaustive
expect.set_options(timeout=PATIENCE)
HEAD = """<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<link rel="stylesheet" href="player.css"><link rel="stylesheet" href="sliders.css">"""
STARTS = ("1-0-0", "0-0-2-2")
SCRIPTS = "".join(f'<script src="{name}.js"></script>' for name in ("grips", "player", "sliders"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, notebook = tmp_path_factory.mktemp("site"), {}
    code = "\n".join(CELLS).replace("range(12)", "range(0, 10, 2)")
    code = code.replace("use_style()", "use_style(); plt.rc('figure', dpi=200)")
    with mpl.rc_context():
        exec(code.replace("range(11)", "[2, 5, 8]"), notebook)
    figures = [export(notebook[name], folder / name, name) for name in ("waves", "points")]
    while sliders.live:
        sliders.live.popitem()[1].close()
    space = '<div style="height: 200vh"></div>'
    (folder / "index.html").write_text(HEAD + "".join(figures) + space + SCRIPTS, encoding="utf-8")
    for pattern in (
        "lecturelib/*/sliders/*.js",
        "lecturelib/*/sliders/*.css",
        "tools/site/static/sliders.*",
    ):
        for file in ROOT.glob(pattern):
            shutil.copy(file, folder)
    return folder


@pytest.fixture(scope="module")
def phone():
    with browser_page(has_touch=True, is_mobile=True) as page:
        yield page.context


@pytest.fixture
def page(phone):
    page, faults = phone.pages[0], []
    page.set_viewport_size({"width": 375, "height": 700})
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    page.unroute_all(behavior="ignoreErrors")
    assert faults == []


def shows(page, number, key):
    player = page.locator(".lecturelib-player").nth(number)
    expect(player).to_have_attribute("data-shown", key)
    expect(player.locator("img")).to_have_js_property("naturalWidth", 1400)
    name = "still" if key in STARTS else key
    assert player.locator("img").get_attribute("src").endswith(f"/{name}.webp")


def test_every_kind_of_control_plays_from_a_disk_and_announces_its_value(page, folder):
    page.goto((folder / "index.html").as_uri())
    page.get_by_role("slider", name="k").press("End")
    expect(page.get_by_role("slider", name="k")).to_have_attribute("aria-valuetext", "8")
    page.get_by_role("checkbox", name="grid").check()
    page.get_by_role("combobox").select_option("cosine")
    shows(page, 0, "4-1-1")
    axes = page.locator(".lecturelib-field").first
    axes.scroll_into_view_if_needed()
    swipe(page, place_in(axes, 0.97, 0.9), place_in(axes, 0.5, 0.9))  # not on a point
    swipe(page, place_in(axes, 0.2, 0.8), place_in(axes, 0.5, 0.2))
    shows(page, 1, "1-2-2-2")
    page.pdf()
    shows(page, 0, STARTS[0])


def test_a_slider_moved_while_the_page_loads_is_honoured(page, folder):
    held = []
    page.route("**/sliders.js", lambda route: held.append(route))
    page.goto((folder / "index.html").as_uri(), wait_until="commit")
    page.get_by_role("slider", name="k").press("End")
    held[0].continue_()
    shows(page, 0, "4-0-0")
    expect(page.locator(".slider-range").first).to_have_text("k = 8")


def test_a_late_frame_is_marked_and_a_failed_one_is_tried_again(page, folder):
    held = []
    page.route("**/waves/4-0-0.webp", lambda route: held.append(route))
    page.goto((folder / "index.html").as_uri())
    image, note = page.locator("img").first, page.get_by_role("status").first
    height = image.bounding_box()["height"]
    page.get_by_role("slider", name="k").press("End")
    expect(note).to_have_text("Loading…")
    expect(image).to_have_css("opacity", "0.35")
    held.pop().abort()
    expect(note).to_contain_text("Trying again")
    shows(page, 0, "1-0-0")
    assert image.bounding_box()["height"] == height
    while not held:
        page.wait_for_timeout(100)
    held.pop().continue_()
    shows(page, 0, "4-0-0")
    expect(image).to_have_css("opacity", "1")


def test_a_first_frame_that_fails_is_tried_again(page, folder):
    page.route("**/waves/still.webp", lambda route: route.abort(), times=1)
    page.goto((folder / "index.html").as_uri())
    expect(page.locator("img").first).to_have_attribute("src", "waves/1-0-0.webp")
    expect(page.locator("img").first).to_have_js_property("naturalWidth", 1400)


@pytest.mark.parametrize("file", ["backdrop.webp", "texts.js"])
def test_what_the_frames_share_is_tried_again(page, folder, file):
    page.route(f"**/waves/{file}", lambda route: route.abort(), times=1)
    page.goto((folder / "index.html").as_uri())
    page.get_by_role("slider", name="k").press("End")
    shows(page, 0, "4-0-0")


def test_a_stalled_frame_holds_up_no_other(page, folder):
    held = []
    page.route("**/waves/4-0-0.webp", lambda route: held.append(route))
    page.clock.install()
    page.goto((folder / "index.html").as_uri())
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.get_by_role("slider", name="k").press("End")
    page.get_by_role("checkbox", name="grid").click(force=True)
    page.clock.run_for(1000)  # long before the request is given up
    shows(page, 0, "4-1-0")
    assert len(held) == 1
    page.clock.resume()


def test_a_screen_reader_hears_what_the_frame_says(page, folder):
    page.goto((folder / "index.html").as_uri())
    for key, radians in (("End", 8), ("Home", 0), ("ArrowRight", 2)):
        page.get_by_role("slider", name="k").press(key)
        expect(page.locator("[aria-live]").first).to_have_text(f"{radians} radians")
        assert page.locator("img").first.get_attribute("alt").endswith(f": {radians} radians")


def test_a_frame_on_its_backdrop_looks_like_the_whole_picture(page, folder):
    page.goto((folder / "index.html").as_uri())
    image = page.locator("img").first
    shows(page, 0, "1-0-0")
    whole = image.screenshot()
    page.get_by_role("slider", name="k").press("End")
    shows(page, 0, "4-0-0")
    image.evaluate("image => (image.src = 'waves/1-0-0.webp', image.decode())")
    before, after = (
        np.asarray(Image.open(io.BytesIO(s)), int) for s in (whole, image.screenshot())
    )
    assert np.ptp(before) > 200
    assert np.abs(before - after).max() <= 16


def test_a_finger_moves_a_slider_only_sideways(page, folder):
    page.goto((folder / "index.html").as_uri())
    slider = page.get_by_role("slider", name="a", exact=True)
    swipe(page, place_in(slider, 0.05, 0.5), place_in(slider, 0.5, 0.5))
    shows(page, 1, "1-0-2-2")
    for element in slider, page.locator(".lecturelib-field").first:
        page.evaluate("scrollTo(0, 0)")
        x, y = place_in(element, 0.97, 0.9)
        swipe(page, (x, y), (x, y - 120))
        page.wait_for_function("scrollY > 0")
        page.evaluate("new Promise(done => setTimeout(done, 500))")
        expect(slider).to_have_value("1")
        shows(page, 1, "1-0-2-2")
