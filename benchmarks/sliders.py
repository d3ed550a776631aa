"""Time every slider in real JupyterLab, from key press to new picture, beside plain `interact`.

Run `python -m benchmarks.sliders [--ratio 2] [NUMBER ...]`, with `chromium` on the PATH.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Locator

from benchmarks.harness import flag, print_header, print_row
from tools.browser import NOTEBOOK, Lab, jupyterlab, place_in, visit, write_notebook
from tools.refresh import LECTURES

MOVES = 9
FLOOR = 15  # times as fast as `interact`, once a slider has had the focus for two seconds
DRAG_SECONDS = 0.8
MEASURES = ["Key, ms", "Ratio", "Drag, frames/s"]
PAUSE = 0.1  # seconds from a picture to the next key
SCREEN_FRAME = 1 / 60
BASELINE = """
import matplotlib.pyplot as plt, numpy as np, lecturelib as ll
from ipywidgets import interact
x = np.linspace(0, 1, 100)
X, y = ll.polynomial_features(x, 10), np.sin(6 * x)
lams = np.logspace(-8, 2, 41)
path = ll.ridge_path(X, y, lams)

@interact(step=(0, 40))
def redraw(step=5):
    fig, (left, right) = plt.subplots(1, 2, figsize=(9, 4), dpi=100, layout="constrained")
    left.plot(x, y, ".", x, ll.fit_ridge(X, y, lams[step]).predict(X))
    left.set(xlabel="x", ylabel="y", title=f"λ = {lams[step]:.1e}")
    right.semilogx(lams, path.coefs)
    right.axvline(lams[step])
    right.set(xlabel="λ", ylabel="coefficient")
    plt.show()
"""
# Calls `painted` at the end of each screen frame that holds a new picture. A picture that the
# browser has at hand is in the very next frame, before its "load" event.
WATCH = """figure => {
    if (figure.watched) return;
    figure.watched = true;
    const picture = () => figure.querySelector('img');
    // Two positions may have the same picture.
    const showing = () => picture().src + picture().parentNode.dataset.shown;
    let before = showing();
    const look = () => requestAnimationFrame(() => {
        if (!picture()?.complete || showing() === before) return;
        before = showing();
        scheduler.postTask(() => window.painted?.(), {priority: 'user-blocking'});
    });
    figure.addEventListener('load', look, true);
    const changes = {subtree: true, attributeFilter: ['src', 'data-shown']};
    new MutationObserver(look).observe(figure, changes);
}"""
START_CLOCK = """() => {
    window.elapsed = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error('The key brought no new picture.')), 30000);
        const start = key => window.painted = () => resolve(performance.now() - key.timeStamp);
        addEventListener('keydown', start, {capture: true, once: true});
    });
}"""
COUNT_PICTURES = "() => { window.pictures = 0; window.painted = () => window.pictures++ }"
# For 1,000 screen frames after it opens a notebook, JupyterLab looks for outputs in every one.
AT_REST = """async () => {
    const request = requestAnimationFrame;
    let animating = true;
    window.requestAnimationFrame = callback => (animating = true, request(callback));
    while (animating) {
        animating = false;
        await new Promise(done => setTimeout(done, 300));
    }
    window.requestAnimationFrame = request;
}"""
# The player fetches ahead only while its figure matches ":hover, :focus-within".
DEAFEN = "(figure, deaf) => { if (deaf) figure.matches = () => false; else delete figure.matches }"


def milliseconds_per_key(lab: Lab, figure: Locator, handle: Locator, wait: float = 0) -> float:
    """Return the median over steps in one direction, `wait` seconds after giving the focus."""
    low, now, high = (float(handle.get_attribute(f"aria-value{k}")) for k in ("min", "now", "max"))
    key, room = ("ArrowRight", high - now) if high - now >= now - low else ("ArrowLeft", now - low)
    handle.focus()
    lab.page.wait_for_timeout(1000 * wait)
    figure.evaluate(WATCH)
    times, moves = [], min(MOVES, round(room))
    for move in range(moves):
        lab.page.evaluate(START_CLOCK)
        time.sleep(PAUSE + SCREEN_FRAME * move / moves)  # or all keys fall at one point in a frame
        lab.page.keyboard.press(key)
        times.append(lab.page.evaluate("window.elapsed"))
    handle.blur()
    return statistics.median(times)


def frames_per_second(lab: Lab, figure: Locator, control: Locator) -> float:
    """Drag a slider to and fro at 60 steps a second, and count the pictures that are shown."""
    track, steps = control.locator(".noUi-base"), control.locator(".noUi-handle")
    crossing = float(steps.get_attribute("aria-valuemax")) / 60
    (left, y), (right, _) = place_in(track, 0, 0.5), place_in(track, 1, 0.5)
    steps.hover()
    lab.page.mouse.down()
    lab.page.evaluate(COUNT_PICTURES)
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < DRAG_SECONDS:
        lab.page.mouse.move(left + (right - left) * abs(elapsed / crossing % 2 - 1), y)
    pictures = lab.page.evaluate("window.pictures")
    lab.page.mouse.up()
    lab.page.mouse.move(0, 0)
    return pictures / elapsed


def kernel_megabytes(lab: Lab) -> float:
    """Return the peak memory of the kernel on show (on Linux, where it is counted in kB)."""
    peak = "__import__('resource').getrusage(0).ru_maxrss"
    reply = lab.page.evaluate(
        f"""peak => {NOTEBOOK}.sessionContext.session.kernel
            .requestExecute({{code: '', user_expressions: {{peak}}}}).done.then(r => r.content)""",
        peak,
    )
    return int(reply["user_expressions"]["peak"]["data"]["text/plain"]) / 1024


@dataclass
class Timing:
    """Milliseconds from key to picture, for `interact` and for us, and frames a second dragged."""

    interact: float
    key: float
    drag: float

    @property
    def measures(self) -> tuple[float, float, float]:
        """The values of MEASURES."""
        return self.key, self.interact / self.key, self.drag

    def cells(self, floor: float = 0) -> list[str]:
        """Return the measures as text, with a ratio below `floor` marked."""
        key, ratio, drag = self.measures
        return [f"{key:.1f}", flag(f"{ratio:.1f}×", ratio >= floor), f"{drag:.0f}"]


def start_interact(beside: Lab, folder: Path, ratio: float) -> Callable[[], float]:
    """Show plain `interact` in a second window, and return a function that times it."""
    write_notebook(folder / "baseline.ipynb", BASELINE)
    browser, size = beside.page.context.browser, beside.page.viewport_size
    page = browser.new_page(viewport=size, device_scale_factor=ratio)
    lab = visit(page, beside.server, "lab/workspaces/baseline/tree/baseline.ipynb")
    lab.open("baseline.ipynb")  # again, to wait for its kernel
    lab.run_all()
    figure = page.locator(".widget-interact")
    lab.scroll_to(figure)
    return lambda: milliseconds_per_key(lab, figure, figure.locator(".noUi-handle"))


def time_slider(lab: Lab, figure: Locator, control: Locator, ahead: bool) -> tuple[float, float]:
    """Time a key and a drag of one slider, which has two seconds to fetch `ahead`, or may not."""
    handle = control.locator(".noUi-handle")
    figure.evaluate(DEAFEN, not ahead)
    key = milliseconds_per_key(lab, figure, handle, wait=2 if ahead else 0)
    drag = frames_per_second(lab, figure, control)
    handle.blur()
    return key, drag


def print_summary(timings: dict[str, list[Timing]]) -> None:
    """Print the median and the range of each measure."""

    def spread(values: Sequence[float]) -> str:
        return f"{statistics.median(values):.1f} ({min(values):.1f} to {max(values):.1f})"

    print()
    print_header(["Frames", "Sliders", "`interact`, ms", *MEASURES])
    for kind, rows in timings.items():
        columns = zip(*((row.interact, *row.measures) for row in rows), strict=True)
        print_row([kind, str(len(rows)), *map(spread, columns)])


def main() -> None:
    """Print a Markdown table with a row for each slider, and a summary."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="lectures to time (default: all)")
    parser.add_argument("--ratio", type=float, default=1, help="the screen's pixel ratio")
    options = parser.parse_args()
    fetched, unfetched = [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(Path(folder), device_scale_factor=options.ratio) as lab,
    ):
        time_interact = start_interact(lab, Path(folder), options.ratio)
        names = ["Lecture", "Figure", "Slider", "`interact`, ms"]
        print_header([*names, *MEASURES, *(f"Unfetched: {m}" for m in MEASURES), "Kernel, MB"])
        for path in [LECTURES[number] for number in options.numbers] or LECTURES:
            lab.open(path.name)
            lab.run_all()
            lab.page.evaluate(AT_REST)
            for number, figure in enumerate(lab.sliders(), start=1):
                lab.scroll_to(figure)
                for place, control in enumerate(figure.locator(".widget-slider").all()):
                    # Only a figure's first slider finds nothing fetched.
                    cold = None if place else time_slider(lab, figure, control, ahead=False)
                    interact = time_interact()  # each time, since a shared machine's speed drifts
                    warm = Timing(interact, *time_slider(lab, figure, control, ahead=True))
                    fetched.append(warm)
                    unfetched += [Timing(interact, *cold)] if cold else []
                    label = control.locator(".widget-label").text_content()
                    row = [path.name[:2], str(number), label, f"{interact:.0f}", *warm.cells(FLOOR)]
                    row += unfetched[-1].cells() if cold else [""] * len(MEASURES)
                    print_row([*row, f"{kernel_megabytes(lab):.0f}"])
    print_summary({"Fetched ahead": fetched, "Not yet fetched": unfetched})


if __name__ == "__main__":
    main()
