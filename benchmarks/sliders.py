"""Time every slider in real JupyterLab, from key press to new picture, beside plain `interact`.

Run `python -m benchmarks.sliders [NUMBER ...]`, with `chromium` on the PATH.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import nbformat
from playwright.sync_api import Locator

from tools.browser import NOTEBOOK, Lab, jupyterlab
from tools.refresh import NOTEBOOKS

MOVES = 9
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
# The clock runs in the page: from the key event until a new picture has loaded.
START_CLOCK = """figure => {
    window.elapsed = new Promise(resolve => {
        let pressed;
        const first = {capture: true, once: true};
        window.addEventListener('keydown', key => pressed = key.timeStamp, first);
        const stop = () => resolve(performance.now() - pressed);
        figure.addEventListener('load', stop, first);
        setTimeout(() => resolve(null), 3000);  // this step leaves the picture as it was
    });
}"""


def milliseconds_per_move(lab: Lab, figure: Locator, handle: Locator) -> float:
    """Return the median over steps in one direction, so that every frame is a new one."""
    lab.scroll_to(figure)
    low, now, high = (float(handle.get_attribute(f"aria-value{k}")) for k in ("min", "now", "max"))
    key, room = ("ArrowRight", high - now) if high - now >= now - low else ("ArrowLeft", now - low)
    handle.focus()
    times = []
    for _ in range(min(MOVES, int(room))):
        lab.page.wait_for_timeout(150)
        figure.evaluate(START_CLOCK)
        lab.page.keyboard.press(key)
        times.append(lab.page.evaluate("window.elapsed"))
    return statistics.median(time for time in times if time is not None)


def kernel_megabytes(lab: Lab) -> float:
    """Return the peak memory of the kernel on show (on Linux, where it is counted in kB)."""
    peak = "__import__('resource').getrusage(0).ru_maxrss"
    reply = lab.page.evaluate(
        f"""peak => {NOTEBOOK}.sessionContext.session.kernel
            .requestExecute({{code: '', user_expressions: {{peak}}}}).done.then(r => r.content)""",
        peak,
    )
    return int(reply["user_expressions"]["peak"]["data"]["text/plain"]) / 1024


def main() -> None:
    """Print a Markdown table with a row for each slider."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="lectures to time (default: all)")
    numbers = parser.parse_args().numbers
    with tempfile.TemporaryDirectory() as folder, jupyterlab(Path(folder)) as lab:
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(BASELINE)])
        notebook.metadata = nbformat.read(NOTEBOOKS[0], 4).metadata
        nbformat.write(notebook, Path(folder, "baseline.ipynb"))
        lab.open("baseline.ipynb")
        lab.run_all()
        figure = lab.page.locator(".widget-interact")
        baseline = milliseconds_per_move(lab, figure, figure.locator(".noUi-handle"))
        print(f"`interact` with a pyplot redraw: {baseline:.0f} ms\n")
        print("| Lecture | Figure | Slider | ms | Ratio | Kernel, MB |\n|---|---|---|--:|--:|--:|")
        for path in [NOTEBOOKS[number] for number in numbers] or NOTEBOOKS:
            lab.open(path.name)
            lab.run_all()
            for number, figure in enumerate(lab.sliders(), start=1):
                for control in figure.locator(".widget-slider").all():
                    time = milliseconds_per_move(lab, figure, control.locator(".noUi-handle"))
                    label = control.locator(".widget-label").text_content()
                    print(
                        f"| {path.name[:2]} | {number} | {label} | {time:.0f} "
                        f"| {baseline / time:.1f}× | {kernel_megabytes(lab):.0f} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
