"""Runs in a notebook's kernel: save each slider's frames, and the HTML that plays them."""

import html
import itertools
import math
from pathlib import Path

import numpy as np

from lecturelib.classroom.sliders import Explorer, live

MAX_FRAMES = 300  # for one figure


def kept_positions(counts: list[int], start: tuple[int, ...]) -> list[list[int]]:
    """Thin the sliders evenly until their combinations fit. Both ends and the start stay."""
    sizes = list(counts)
    while True:
        kept = []
        for count, size, first in zip(counts, sizes, start, strict=True):
            spread = np.linspace(0, count - 1, size).round().astype(int).tolist()
            kept.append(sorted({*spread, first}))
        if math.prod(map(len, kept)) <= MAX_FRAMES:
            return kept
        if max(sizes) == 2:
            raise ValueError(f"{len(counts)} sliders on one figure need over {MAX_FRAMES} frames.")
        sizes[sizes.index(max(sizes))] -= 1


def export(explorer: Explorer, folder: Path, address: str) -> str:
    """Write the frames as `folder`/3-7.webp and so on, and return the HTML for `address`."""
    folder.mkdir(parents=True)
    kept = kept_positions([len(control.options) for control in explorer.controls], explorer.start)
    for steps in itertools.product(*(range(len(positions)) for positions in kept)):
        picture = explorer.picture([positions[s] for positions, s in zip(kept, steps, strict=True)])
        picture.save(folder / f"{'-'.join(map(str, steps))}.webp", quality=88, method=2)

    first = [positions.index(index) for positions, index in zip(kept, explorer.start, strict=True)]
    rows = []
    for control, positions, step in zip(explorer.controls, kept, first, strict=True):
        labels = [html.escape(f"{control.description} {control.options[i]}") for i in positions]
        rows.append(
            f'<label><span>{labels[step]}</span><input type="range" max="{len(labels) - 1}" '
            f'value="{step}" data-labels="{"&#10;".join(labels)}" autocomplete="off"></label>'
        )
    return (
        f'<div class="slider" data-frames="{address}">{"".join(rows)}'
        f'<img src="{address}/{"-".join(map(str, first))}.webp" loading="lazy" '
        f'width="{picture.width}" height="{picture.height}" '
        f'alt="{explorer.name.replace("_", " ")}"></div>'
    )


def export_all(source: str, lecture: str) -> None:
    """Export every live slider below the site's `source` folder, in the notebook's order."""
    for number, explorer in enumerate(live.values()):
        place = f"frames/{lecture}/{number}"
        page = export(explorer, Path(source, ".html", place), f"../{place}")
        Path(source, f"{lecture}-{number}.html").write_text(page, encoding="utf-8")
