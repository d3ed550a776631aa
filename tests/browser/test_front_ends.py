"""Sliders in other front ends, each from an environment that holds it and lecturelib's libraries.

LECTURELIB_FRONT_ENDS lists them, as in "notebook=ENV nbclassic=OTHER_ENV".
"""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.slider_notebook import CELLS
from tools.browser import (
    KERNEL_ANSWERS,
    PATIENCE,
    browser_page,
    jupyter_server,
    place_in,
    write_notebook,
)
from tools.refresh import ROOT

expect.set_options(timeout=PATIENCE)
FRONT_ENDS = os.environ.get("LECTURELIB_FRONT_ENDS", "").split()
RUN_ALL = "void window.jupyterapp.commands.execute('notebook:run-all-cells')"
# The classic widget manager first asks the kernel for old widgets, and misses any made meanwhile.
CLASSIC_RUN_ALL = """async () => {
    for (let trip = 0; trip < 4; trip++)
        await new Promise(done => Jupyter.notebook.kernel.kernel_info(done));
    Jupyter.notebook.execute_all_cells();
}"""
# For each: its option, its address for a notebook, when it is ready, and how to run every cell.
WAYS = {
    "lab": (["--LabApp.expose_app_in_browser=True"], "lab/tree", KERNEL_ANSWERS, RUN_ALL),
    "notebook": (
        ["--JupyterNotebookApp.expose_app_in_browser=True"],
        "notebooks",
        KERNEL_ANSWERS,
        RUN_ALL,
    ),
    "nbclassic": (
        [],
        "nbclassic/notebooks",
        "window.Jupyter?.notebook?.kernel?.widget_manager"
        " && Jupyter.notebook.kernel.is_connected()",
        CLASSIC_RUN_ALL,
    ),
}


@pytest.mark.exhaustive
@pytest.mark.parametrize("front_end", FRONT_ENDS)
def test_one_picture_that_keys_and_the_mouse_move(front_end, tmp_path, monkeypatch):
    name, environment = front_end.split("=")
    options, address, ready, run_all = WAYS[name]
    programs = Path(environment, "bin")
    if name == "nbclassic" and not (programs / "jupyter-notebook").exists():
        address = "notebooks"  # it moves aside only for the notebook package
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    write_notebook(tmp_path / "sliders.ipynb", *CELLS)
    command = [programs / f"jupyter-{name}", f"--ServerApp.root_dir={tmp_path}", "--allow-root"]
    with browser_page() as page, jupyter_server([*command, "--ip=127.0.0.1", *options]) as server:
        page.goto(f"{server['url']}{address}/sliders.ipynb?token={server['token']}")
        page.wait_for_function(ready)
        page.evaluate(run_all)
        players = page.locator(".lecturelib-player")
        expect(players).to_have_count(2)
        expect(page.locator(".lecturelib-still")).to_have_count(2)
        expect(page.locator(".lecturelib-still:visible")).to_have_count(0)

        page.get_by_role("slider", name="k", exact=True).press("ArrowRight")
        expect(players.first).to_have_attribute("data-shown", "4-0-0")
        page.locator(".lecturelib-slider").get_by_role("checkbox").check()
        page.get_by_role("button", name="cosine").click()
        expect(players.first).to_have_attribute("data-shown", "4-1-1")
        players.last.scroll_into_view_if_needed()
        page.mouse.click(*place_in(players.last.locator(".lecturelib-field").first, 0.1, 0.5))
        expect(players.last).to_have_attribute("data-shown", "1-5-8-8")
        page.screenshot(path=tmp_path / "page.png")  # for whoever wants to look
