"""Drive real JupyterLab in headless Chromium, for the browser tests and the slider benchmark."""

import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import Error, Locator, Page, sync_playwright

CHROMIUM = shutil.which("chromium")
PATIENCE = 120_000  # milliseconds; only a hang should fail a test, never a slow machine
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
# Not its status: JupyterLab learns that a new kernel is idle only from other plugins' messages.
KERNEL_ANSWERS = """((kernel) => kernel?.connectionStatus === "connected" && kernel.info
    .then(() => kernel.requestExecute({code: "", silent: true}).done)
    .then(() => true)
)(window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel)"""


@contextmanager
def browser_page(**options: object) -> Iterator[Page]:
    """Yield an empty page the size of a projector's picture. `options` go to Playwright."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1280, "height": 720}, **options)
        page.set_default_timeout(PATIENCE)
        yield page
        browser.close()


@contextmanager
def jupyter_server(command: Sequence[str | Path]) -> Iterator[dict[str, object]]:
    """Start a server as on a user's first run. Yield its record (url, token, pid) and log."""
    with tempfile.TemporaryDirectory() as home:
        private = dict.fromkeys(
            ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"], home
        )
        log = Path(home, "log")
        with log.open("w") as output:
            server = subprocess.Popen(
                [*command, "--no-browser", "--port", "0"],
                env=os.environ | private,
                stdout=output,
                stderr=output,
            )
        try:
            while not list(Path(home).glob("jpserver-*-open.html")):
                if server.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.1)
            record = next(Path(home).glob("jpserver-*.json"))
            yield json.loads(record.read_text()) | {"log": log}
        finally:
            server.terminate()
            server.wait()


def lab_command(folder: Path) -> list[str | Path]:
    """Return the `lecturelib` command for `folder`, with JupyterLab's objects open to scripts."""
    program = shutil.which("lecturelib", path=sysconfig.get_path("scripts"))
    return [program, folder, "--LabApp.expose_app_in_browser=True"]


@contextmanager
def jupyterlab(folder: Path, **options: object) -> Iterator["Lab"]:
    """Start the `lecturelib` command on `folder`, and open its page with Playwright's `options`."""
    with browser_page(**options) as page, jupyter_server(lab_command(folder)) as server:
        yield visit(page, server)


def visit(page: Page, server: dict[str, object], address: str = "") -> "Lab":
    """Go to an `address` of the server, and wait for the notebook that JupyterLab opens there."""
    page.goto(f"{server['url']}{address}?token={server['token']}")
    page.wait_for_function(f"window.jupyterapp && {NOTEBOOK}?.context?.isReady")
    page.evaluate("window.jupyterapp.restored.then(() => {})")
    return Lab(page, server)


def write_notebook(path: Path, *cells: str) -> None:
    """Write a notebook of code cells that has not been run."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    code = [nbformat.v4.new_code_cell(cell.strip()) for cell in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=code, metadata={"kernelspec": kernel}), path)


def swipe(page: Page, start: tuple[float, float], end: tuple[float, float]) -> None:
    """Move a finger across the screen."""
    session = page.context.new_cdp_session(page)
    for step in range(9):
        x, y = (a + (b - a) * step / 8 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()


@contextmanager
def another_screen(page: Page, density: float) -> Iterator[None]:
    """Move the window, at the same size, to a screen with another density of pixels."""
    session, before = page.context.new_cdp_session(page), page.evaluate("devicePixelRatio")
    screen = page.viewport_size | {"mobile": False}
    session.send("Emulation.setDeviceMetricsOverride", screen | {"deviceScaleFactor": density})
    try:
        yield
    finally:
        session.send("Emulation.setDeviceMetricsOverride", screen | {"deviceScaleFactor": before})


def place_in(element: Locator, across: float, down: float) -> tuple[float, float]:
    """Return the place on the screen that lies these fractions of the way into `element`."""
    box = element.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


@dataclass
class Lab:
    """A page that shows JupyterLab, and the server's own record of its address and token."""

    page: Page
    server: dict[str, object]

    def command(self, name: str, **arguments: object) -> None:
        """Run a JupyterLab command, and wait for it."""
        script = "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => {})"
        self.page.evaluate(script, [name, arguments])

    def open(self, name: str) -> None:
        """Close the notebook on show and stop its kernel, then open the notebook `name`."""
        self.page.evaluate(
            f"""async () => {{
                const notebook = {NOTEBOOK};
                await notebook.sessionContext.ready;
                await notebook.sessionContext.shutdown();
                notebook.context.model.dirty = false;
                notebook.dispose();
            }}"""
        )
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(f"{NOTEBOOK}?.context?.isReady")
        try:
            self.page.wait_for_function(KERNEL_ANSWERS)
        except Error as error:
            error.add_note(f"The server's log ends:\n{self.server['log'].read_text()[-3000:]}")
            raise

    def run_all(self) -> None:
        """Run every cell, and wait for the last."""
        self.command("notebook:run-all-cells")

    def sliders(self) -> list[Locator]:
        """Return each live figure with its controls, from the top of the notebook down."""
        return self.page.locator(".lecturelib-slider").all()

    def scroll_to(self, figure: Locator) -> None:
        """Bring a live figure into view, and wait for its picture."""
        figure.evaluate("node => node.scrollIntoView({block: 'center'})")
        # Not decode(), which fails when a dense screen swaps in a sharper picture meanwhile.
        image = figure.locator("img").element_handle()
        self.page.wait_for_function("image => image.complete && image.naturalWidth", arg=image)
