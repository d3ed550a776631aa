"""Runs in a notebook's kernel: save each slider's frames, and the HTML that plays them."""

import html
import itertools
import json
import math
import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from lecturelib.classroom.sliders import Explorer, live
from lecturelib.classroom.sliders.controls import Parameter
from tools.site.pictures import DENSITY, Backdrop, still_webp

MAX_FRAMES = 300  # for a figure with several sliders, which lets two of 17 steps keep them all
FEWEST_STEPS = 3  # of a thinned slider, even if that takes more frames
TOO_MANY_FRAMES = 10_000
CHECK_ONE_IN = 12  # of the frames, besides the first and last, against a full redraw

described: dict[Explorer, list[dict[str, object]]] = defaultdict(list)
"""The values that a lecture has given to `show_at`, which the reader must be able to reach."""


def kept_positions(counts: Sequence[int], musts: Sequence[Collection[int]]) -> list[list[int]]:
    """Thin the sliders until their combinations fit. Both ends stay, and each one's `musts`.

    A lone slider is never thinned. The others take every second step, every third, and so on.
    """
    needed = [{0, count - 1, *must} for count, must in zip(counts, musts, strict=True)]
    kept, strides = [list(range(count)) for count in counts], [1] * len(counts)
    free = [number for number, count in enumerate(counts) if len(needed[number]) < count]
    while len(free) > 1 and math.prod(map(len, kept)) > MAX_FRAMES:
        loose = [n for n in free if len(kept[n]) > max(len(needed[n]), FEWEST_STEPS)]
        if not loose:
            break
        longest = max(loose, key=lambda number: len(kept[number]))
        strides[longest] += 1
        kept[longest] = sorted(needed[longest].union(range(0, counts[longest], strides[longest])))
    if math.prod(map(len, kept)) > TOO_MANY_FRAMES:
        raise ValueError(f"{len(counts)} sliders on one figure need over {TOO_MANY_FRAMES} frames.")
    return kept


def landmarks(parameter: Parameter) -> set[int]:
    """Return the positions that a lecture is likely to name.

    They are every option of a choice, and a slider's start, its 0 and 1, and any value that
    the author has put in between its regular steps.
    """
    values = parameter.values
    if parameter.kind != "slider":
        return set(range(len(values)))
    found = {parameter.start}
    if all(isinstance(value, Real) for value in values):
        numbers = np.array(values, dtype=float)
        for special in (0, 1):
            found.add(int(np.argmin(np.abs(numbers - special))))
        for scaled in [numbers, np.log(numbers)] if numbers.min() > 0 else [numbers]:
            steps = np.diff(scaled)
            odd = ~np.isclose(steps, np.median(steps))
            if odd.mean() < 0.5:
                found.update((np.flatnonzero(odd[:-1] & odd[1:]) + 1).tolist())
    return found


def export(explorer: Explorer, folder: Path, address: str) -> str:
    """Write the frames as `folder`/3-7.webp and so on, and return the HTML for `address`."""
    folder.mkdir(parents=True)
    musts = [landmarks(p) | _shown_in_stills(explorer, p) for p in explorer.parameters]
    kept = kept_positions(explorer.shape, musts)
    _write_frames(explorer, kept, folder)
    (folder / "still.webp").write_bytes(still_webp(explorer.still))

    start = [positions.index(index) for positions, index in zip(kept, explorer.start, strict=True)]
    figure = {
        "shape": [len(positions) for positions in kept],
        "start": start,
        "points": [_thinned(point, kept) for point in explorer.points],
        "frames": address,
        "words": explorer.first.words,
    }
    controls = "".join(map(_control, explorer.parameters, kept, start))
    width, height = (side // DENSITY for side in explorer.still.size)
    anchor = f"figure-{folder.name}"
    return (
        f'<div class="slider" id="{anchor}" data-figure="{_json(figure)}">'
        f'<div class="slider-controls">{controls}</div>'
        f'<div class="lecturelib-player" style="width: {width}px">'
        f'<img src="{address}/still.webp" loading="lazy" width="{width}" height="{height}" '
        f'alt="{html.escape(explorer.alt(explorer.first))}" draggable="false"></div>'
        f'<div class="on-paper">Shown at {html.escape(explorer.caption(explorer.start))}. '
        f'<a class="live" href="?live#{anchor}">Move it on the live page.</a></div></div>'
    )


def export_all(source: str, lecture: str, top: str) -> None:
    """Export every live slider below `source`. `top` leads from the page to the site's root."""
    for number, explorer in enumerate(live.values()):
        place = f"frames/{lecture}/{number}"
        page = export(explorer, Path(source, ".html", place), top + place)
        Path(source, f"{lecture}-{number:03}.html").write_text(page, encoding="utf-8")


def _shown_in_stills(explorer: Explorer, parameter: Parameter) -> set[int]:
    name = parameter.name
    return {parameter.index_of(values[name]) for values in described[explorer] if name in values}


def _thinned(point: dict[str, Any], kept: list[list[int]]) -> dict[str, Any]:
    """Leave a point that can be dragged only the places that have a frame."""
    pairs = zip(point["places"], point["controls"], strict=True)
    return point | {"places": [[places[i] for i in kept[control]] for places, control in pairs]}


def _write_frames(explorer: Explorer, kept: list[list[int]], folder: Path) -> None:
    """Write the backdrop, each frame's overlay, and a script that holds what the frames say."""
    trusted = explorer.frames.trusted
    positions = list(itertools.product(*kept))
    middle = tuple(steps[len(steps) // 2] for steps in kept)
    typical = positions[0], middle, positions[-1]
    painted = {position: explorer.frames.paint(position) for position in typical}
    backdrop = Backdrop([painted[position].picture for position in typical])
    (folder / "backdrop.webp").write_bytes(backdrop.webp())
    sample = random.Random(0).sample(positions, len(positions) // CHECK_ONE_IN)
    checked = {positions[0], *sample, positions[-1]}
    keys = itertools.product(*(map(str, range(len(steps))) for steps in kept))
    texts = {}
    for key, position in zip(map("-".join, keys), positions, strict=True):
        frame = painted.get(position) or explorer.frames.paint(position)
        if position in checked and explorer.frames.trusted:
            explorer.frames.check(position, frame.picture.__eq__)
        if explorer.frames.trusted != trusted:  # a short cut has erred, so now all are in full
            _write_frames(explorer, kept, folder)
            return
        (folder / f"{key}.webp").write_bytes(backdrop.overlay_webp(frame.picture))
        texts[key] = {"alt": explorer.alt(frame), "words": frame.words}
    script = f"document.currentScript.texts = {json.dumps(texts)};"  # a disk serves no JSON
    (folder / "texts.js").write_text(script, encoding="utf-8")


def _control(parameter: Parameter, positions: list[int], step: int) -> str:
    symbol, labels = html.escape(parameter.symbol), [parameter.labels[i] for i in positions]
    if parameter.kind == "checkbox":
        checked = " checked" * step
        return f'<label><input type="checkbox" autocomplete="off"{checked}> {symbol}</label>'
    if parameter.kind == "choice":
        options = "".join(
            f"<option{' selected' * (number == step)}>{html.escape(label)}</option>"
            for number, label in enumerate(labels)
        )
        return f'<label>{symbol} <select autocomplete="off">{options}</select></label>'
    value = html.escape(labels[step])
    return (
        f'<label class="slider-range"><span aria-hidden="true">{symbol} = <span>{value}</span>'
        f'</span><input type="range" max="{len(labels) - 1}" value="{step}" aria-label="{symbol}" '
        f'aria-valuetext="{value}" data-labels="{_json(labels)}" autocomplete="off"></label>'
    )


def _json(value: object) -> str:
    return html.escape(json.dumps(value))
