"""The built site, served as plain files."""

import functools
import importlib.util
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tools.browser import browser_page
from tools.refresh import NOTEBOOKS
from tools.site.build import build

RIDGE = NOTEBOOKS[2]


@pytest.fixture(scope="module")
def site(tmp_path_factory, require):
    require(importlib.util.find_spec("myst_nb"), "the site tests need: uv sync --group site")
    root = tmp_path_factory.mktemp("host")
    build(root / "course", with_sliders=[RIDGE])  # in a subfolder, as on most hosts
    handler = functools.partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


@pytest.fixture
def page(site):
    """A page that fails its test if it asks another host, or asks for a missing file."""
    faults = []
    with browser_page() as page:
        page.route(
            lambda url: not url.startswith(site),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page.on("response", lambda response: response.status < 400 or faults.append(response.url))
        page.on("pageerror", faults.append)
        yield page
    assert faults == []


def test_a_slider_moves_with_no_kernel_and_frames_load_lazily(site, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{site}notebooks/{RIDGE.stem}.html")
    assert sum("/frames/" in url for url in requests) <= page.locator(".slider").count()
    slider = page.locator(".slider").first
    image, label = slider.locator("img"), slider.locator("span").first
    picture, text, address = image.screenshot(), label.text_content(), image.get_attribute("src")
    slider.locator("input").first.press("End")
    expect(image).not_to_have_attribute("src", address)
    image.evaluate("image => image.decode()")
    assert image.screenshot() != picture and label.text_content() != text


def test_every_lecture_renders_its_maths_and_fits_a_phone(site, page):
    page.set_viewport_size({"width": 375, "height": 700})
    for path in NOTEBOOKS:
        page.goto(f"{site}notebooks/{path.stem}.html")
        page.evaluate("MathJax.startup.promise.then(() => {})")
        assert page.locator("mjx-container").count() == page.locator(".math").count() > 0, path.name
        assert page.locator("mjx-merror").count() == 0, path.name
        assert page.locator("article p", has_text="$").count() == 0, path.name
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path.name


def test_navigation_and_search_find_a_lecture(site, page):
    page.goto(site)
    page.locator(".sidebar-tree").get_by_role("link", name="02").click()
    expect(page.locator("h1")).to_contain_text("Ridge")
    page.locator(".sidebar-search").fill("Penrose")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results")).to_contain_text("pseudoinverse", timeout=60_000)
