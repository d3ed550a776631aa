"""A short pass through the sliders and the deck in Firefox, which Playwright cannot drive."""

import shutil
from importlib.util import find_spec

import nbformat
import pytest

from tests.browser.slider_notebook import CELLS, QUESTION
from tools.browser import (
    KERNEL_ANSWERS,
    NOTEBOOK,
    PATIENCE,
    jupyter_server,
    lab_command,
    write_notebook,
)

pytestmark = pytest.mark.exhaustive


@pytest.fixture
def firefox(require):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    require(program and driver and find_spec("selenium"), "needs Firefox, geckodriver and selenium")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = program
    for argument in ("--headless", "--width=1280", "--height=900"):
        options.add_argument(argument)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser


def test_keys_and_the_mouse_move_figures_and_the_clicker_answers_a_question(firefox, tmp_path):
    from selenium.webdriver import ActionChains, Keys
    from selenium.webdriver.support.wait import WebDriverWait

    def until(expression):
        wait = WebDriverWait(firefox, PATIENCE / 1000, poll_frequency=0.1)
        return wait.until(lambda _: firefox.execute_script(f"return {expression}"), expression)

    def element(selector):
        return until(f"document.querySelector({selector!r})")

    write_notebook(path := tmp_path / "sliders.ipynb", *CELLS)
    notebook = nbformat.read(path, as_version=4)
    slide = {"slideshow": {"slide_type": "slide"}}
    notebook.cells.append(nbformat.v4.new_markdown_cell(QUESTION, metadata=slide))
    nbformat.write(notebook, path)

    with jupyter_server(lab_command(tmp_path)) as server:
        firefox.get(f"{server['url']}lab/tree/{path.name}?token={server['token']}")
        until(KERNEL_ANSWERS)
        firefox.execute_script("jupyterapp.commands.execute('notebook:run-all-cells')")
        points = element(".lecturelib-player[data-shown='2-2-8-8'] .lecturelib-field")
        element("[role=slider]").send_keys(Keys.ARROW_RIGHT)
        element(".lecturelib-player[data-shown='4-0-0']")
        firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", points)
        left_of_centre = -0.4 * points.size["width"]
        ActionChains(firefox).move_to_element_with_offset(
            points, left_of_centre, 0
        ).click().perform()
        element(".lecturelib-player[data-shown='1-5-8-8']")

        firefox.execute_script(f"{NOTEBOOK}.content.activeCellIndex = 0")
        firefox.execute_script("return jupyterapp.commands.execute('deck:start').then(() => {})")
        ActionChains(firefox).send_keys(Keys.PAGE_DOWN).perform()
        element(".jp-deck-mod-visible .option mjx-container")
        ActionChains(firefox).send_keys(Keys.PAGE_DOWN).perform()
        assert "Yes. b" in element(".option[open]").text
