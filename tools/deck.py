"""Page through a lecture as a clicker does: `python -m tools.deck NOTEBOOK FOLDER`.

It writes the slides to FOLDER as contact sheets, and names those that do not fit 1280 × 720.
"""

import argparse
import io
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw

from tools.browser import NOTEBOOK, Lab, jupyterlab

CELLS = f"{NOTEBOOK}.content.widgets"
SHOWN = f"{CELLS}.filter(cell => cell.hasClass('jp-deck-mod-visible')).map(cell => cell.model.id)"
KINDS = f"{CELLS}.map(cell => cell.model.getMetadata('slideshow')?.slide_type)"
BROKEN_MATHS = ":is(mjx-merror, mjx-mtext[style*='color: red'])"  # the second: an unknown macro
ON_SLIDE = ".jp-deck-mod-visible"
# Measured once the maths is typeset and the layout has stood still for a few frames.
HEIGHT = """async () => {
    const slide = document.querySelector('.jp-deck-mod-visible').closest('.jp-WindowedPanel-outer');
    let height, still = 0;
    while (still < 4) {
        await new Promise(requestAnimationFrame);
        still = slide.scrollHeight === height ? still + 1 : 0;
        height = slide.scrollHeight;
    }
    return height;
}"""
# These use the page's own search. Playwright's visits every node of a lecture, on each call.
HEIGHTS_WITH_EACH_REPLY = f"""async () => {{
    const heights = [];
    for (const option of document.querySelectorAll("{ON_SLIDE} .option > summary")) {{
        option.click();
        heights.push(await ({HEIGHT})());
        option.click();
    }}
    return heights;
}}"""
BROKEN_FORMULAS = f'document.querySelectorAll("{ON_SLIDE} {BROKEN_MATHS}").length'


@dataclass
class Slide:
    """A slide with all its fragments shown. A question's height is that with its longest reply."""

    cells: list[str]
    height: int
    broken_formulas: int


def start_show(lab: Lab) -> None:
    """Present the open notebook from its first slide."""
    lab.page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = 0")
    lab.command("deck:start")
    lab.page.wait_for_selector(f".jp-Deck {ON_SLIDE}")


def slides(lab: Lab) -> Iterator[Slide]:
    """Present the open notebook with PageDown alone, and stop on each finished slide."""
    kinds = lab.page.evaluate(KINDS)
    presses = [kind for kind in kinds[1:] if kind in ("slide", "subslide", "fragment")]
    start_show(lab)
    for following in [*presses, "slide"]:
        heights = lab.page.evaluate(HEIGHTS_WITH_EACH_REPLY)
        if heights:
            lab.page.keyboard.press("PageDown")  # opens the right one
        if following != "fragment":
            heights.append(lab.page.evaluate(HEIGHT))
            yield Slide(lab.page.evaluate(SHOWN), max(heights), lab.page.evaluate(BROKEN_FORMULAS))
        lab.page.keyboard.press("PageDown")
    lab.command("deck:stop")


def write_sheets(notebook: Path, folder: Path) -> None:
    """Run a lecture, photograph its slides, twelve to a sheet, and print those at fault."""
    shots = []
    with tempfile.TemporaryDirectory() as copy, jupyterlab(Path(copy)) as lab:
        shutil.copy(notebook, Path(copy, "slides.ipynb"))
        lab.open("slides.ipynb")
        lab.run_all()
        for number, slide in enumerate(slides(lab), 1):
            label = f"{number} {slide.cells[0]}"
            if slide.height > 720 or slide.broken_formulas:
                print(f"{label}: {slide.height} px tall, {slide.broken_formulas} broken formulas")
            shot = Image.open(io.BytesIO(lab.page.screenshot(type="jpeg", animations="disabled")))
            ImageDraw.Draw(shot).text((8, 690), label, fill="red", font_size=24)
            shots.append(shot.reduce(2))
    folder.mkdir(parents=True, exist_ok=True)
    for first in range(0, len(shots), 12):
        sheet = Image.new("RGB", (3 * 646, 4 * 366), "grey")
        for place, shot in enumerate(shots[first : first + 12]):
            sheet.paste(shot, (place % 3 * 646, place // 3 * 366))
        sheet.save(file := folder / f"{notebook.stem}-{first // 12 + 1}.png")
        print(file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("folder", type=Path)
    write_sheets(**vars(parser.parse_args()))
