"""Film lecture 05's slider in JupyterLab for the README: `python -m tools.readme_picture`.

The film is an animated PNG, so a viewer that cannot play it shows its first frame.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tools.browser import PATIENCE, jupyterlab
from tools.refresh import LECTURES, ROOT

FILM = ROOT / "docs" / "ising-slider.png"
MAX_BYTES = 2_000_000
COLOURS = 96

with tempfile.TemporaryDirectory() as folder, jupyterlab(Path(folder)) as lab:
    lab.page.set_viewport_size({"width": 1400, "height": 900})
    lab.open(LECTURES[5].name)
    lab.run_all()
    player = lab.page.locator("[data-figure=three_matrices].lecturelib-player")
    figure = lab.page.locator(".lecturelib-slider", has=player)
    lab.scroll_to(figure)
    handle = figure.locator(".noUi-handle").first
    start, last = (round(float(handle.get_attribute(f"aria-value{k}"))) for k in ("now", "max"))
    shots, index = {}, start
    for key in ["ArrowLeft"] * start + ["ArrowRight"] * last:
        before = player.get_attribute("data-shown")
        handle.press(key)
        index += 1 if key == "ArrowRight" else -1
        expect(player).not_to_have_attribute("data-shown", before, timeout=PATIENCE)
        shot = Image.open(io.BytesIO(figure.screenshot())).convert("RGB")
        shots[index] = shot.crop((0, 0, round(player.bounding_box()["width"]), shot.height))

# One palette for all, and no dithering, so that what stands still costs nothing.
palette = shots[start].quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=2)
order = [*range(start, last), *range(last, 0, -2), *range(start)]  # back at twice the pace
film = [shots[index].quantize(palette=palette, dither=Image.Dither.NONE) for index in order]
pauses = [1500] + [130] * (len(film) - 1)
film[0].save(FILM, save_all=True, append_images=film[1:], duration=pauses, loop=0, optimize=True)
print(f"{FILM.name}: {len(film)} frames, {FILM.stat().st_size / 1e6:.2f} MB")
if FILM.stat().st_size > MAX_BYTES:
    raise SystemExit("That is too large for a README. Use fewer colours.")
