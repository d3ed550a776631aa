"""Drive real JupyterLab in headless Chromium, for the browser tests and the slider benchmark."""

import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

CHROMIUM = shutil.which("chromium")
PATIENCE = 120_000  # milliseconds; only a hang should fail a test, never a slow machine
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
# Measured once the maths is typeset and the layout has stood still for a few frames.
SLIDE_HEIGHT = """async () => {
    const slide = document.querySelector('.jp-deck-mod-visible').closest('.jp-WindowedPanel-outer');
    let height, still = 0;
    while (still < 4) {
        await new Promise(requestAnimationFrame);
        still = slide.scrollHeight === height ? still + 1 : 0;
        height = slide.scrollHeight;
    }
    return height;
}"""


@contextmanager
def browser_page() -> Iterator[Page]:
    """Yield an empty page the size of a projector's picture."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(PATIENCE)
        yield page
        browser.close()


@contextmanager
def jupyterlab(folder: Path) -> Iterator["Lab"]:
    """Start the `lecturelib` command on `folder`, with settings of its own, and open its page."""
    with tempfile.TemporaryDirectory() as home, browser_page() as page:
        settings = Path(home, "lab", "user-settings", "@jupyterlab", "apputils-extension")
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        private = dict.fromkeys(
            ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"], home
        )
        command = [shutil.which("lecturelib", path=sysconfig.get_path("scripts")), folder]
        options = ["--no-browser", "--port", "0", "--LabApp.expose_app_in_browser=True"]
        log = Path(home, "log")
        with log.open("w") as output:
            server = subprocess.Popen(
                [*command, *options], env=os.environ | private, stdout=output, stderr=output
            )
        try:
            while not list(Path(home).glob("jpserver-*-open.html")):
                if server.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.1)
            lab = Lab(page, json.loads(next(Path(home).glob("jpserver-*.json")).read_text()))
            page.goto(f"{lab.server['url']}?token={lab.server['token']}")
            page.wait_for_function(f"window.jupyterapp && {NOTEBOOK}?.context?.isReady")
            page.evaluate("window.jupyterapp.restored.then(() => {})")
            yield lab
        finally:
            server.terminate()
            server.wait()


@dataclass
class Lab:
    """A page that shows JupyterLab, and the server's own record of its address and token."""

    page: Page
    server: dict[str, object]

    def command(self, name: str, **arguments: object) -> None:
        """Run a JupyterLab command, and wait for it."""
        script = "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => {})"
        self.page.evaluate(script, [name, arguments])

    def open(self, name: str, kernel: bool = True) -> None:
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
        preference = {"shouldStart": kernel, "canStart": kernel}
        self.command("docmanager:open", path=name, kernelPreference=preference)
        self.page.wait_for_function(f"{NOTEBOOK}?.context?.isReady")
        if kernel:
            status = f"{NOTEBOOK}.sessionContext.session?.kernel?.status"
            self.page.wait_for_function(f"{status} === 'idle'")

    def run_all(self) -> None:
        """Run every cell, and wait for the last."""
        self.command("notebook:run-all-cells")

    def sliders(self) -> list[Locator]:
        """Return each live figure with its controls, from the top of the notebook down."""
        return self.page.locator(".lecturelib-slider").all()

    def scroll_to(self, figure: Locator) -> None:
        """Bring a live figure into view, and wait for its picture."""
        figure.evaluate("node => node.scrollIntoView({block: 'center'})")
        figure.locator("img").evaluate("image => image.decode()")

    def slides(self) -> Iterator[tuple[str, int]]:
        """Present the notebook. On each slide, yield its first cell's id and its height."""
        kinds = self.page.evaluate(
            f"""{NOTEBOOK}.content.widgets
                .map(({{model}}) => [model.id, model.getMetadata('slideshow')?.slide_type])"""
        )
        self.page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = 0")
        self.command("deck:start")
        for index, (name, kind) in enumerate(kinds):
            if kind == "slide":
                self.page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = {index}")
                cell = f"{NOTEBOOK}.content.widgets[{index}].node"
                self.page.wait_for_function(f"{cell}.matches('.jp-deck-mod-visible')")
                yield name, self.page.evaluate(SLIDE_HEIGHT)
        self.command("deck:stop")
