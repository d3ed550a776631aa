"""Store a slider's frames lightly: one backdrop, and for each frame the part that differs."""

import io
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint32]  # each holds red, green, blue and opacity, from the lowest byte up
OPAQUE = np.uint32(0xFF000000)
DENSITY = 2  # pixels of a picture to each of the page's
EXACT_COLOURS = 31  # the commonest, so that lines and flat areas match the backdrop's
OTHER_COLOURS = 224  # with "clear" that makes the 256 of a palette
WORST_ERROR = 12  # of 255, in red, green or blue; a frame that would be worse keeps all its colours


class Backdrop:
    """What three frames have in common: their median, pixel by pixel."""

    def __init__(self, pictures: Sequence[Image.Image]) -> None:
        first, second, third = map(_pixels, pictures)
        self._pixels = third.clip(np.minimum(first, second), np.maximum(first, second))

    def webp(self) -> bytes:
        """Return its own file."""
        return _lossless(self._pixels, effort=30)

    def overlay_webp(self, picture: Image.Image) -> bytes:
        """Return the file to lay over it to get `picture`, which is clear where the two agree."""
        pixels = _pixels(picture)
        changed = _widened(pixels != self._pixels)
        overlay = np.zeros(pixels.shape, pixels.dtype)
        overlay[changed] = _in_a_palette(pixels[changed])
        return _lossless(overlay, effort=0)  # more would double the time, to save a tenth


def still_webp(picture: Image.Image) -> bytes:
    """Return the file of a picture that stands alone."""
    pixels = _pixels(picture)
    return _lossless(_in_a_palette(pixels), effort=30)


def _lossless(pixels: Pixels, effort: int) -> bytes:
    """A lossy format would smear a pale heat map."""
    file = io.BytesIO()
    # `exact` spares a pass that would blacken the clear pixels, which are black already.
    _picture(pixels).save(file, "webp", lossless=True, exact=True, method=1, quality=effort)
    return file.getvalue()


def _widened(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Add four pixels each way. In a shrunken picture the backdrop would else show at the edges."""
    for view in (mask, mask.T):
        for step in (1, 3):
            before = view.copy(order="K")
            view[step:] |= before[:-step]
            view[:-step] |= before[step:]
    return mask


def _in_a_palette(pixels: Pixels) -> Pixels:
    colours, counts = np.unique(pixels, return_counts=True)
    if len(colours) <= EXACT_COLOURS + OTHER_COLOURS:
        return pixels
    rare = np.argsort(counts)[:-EXACT_COLOURS]
    true = _picture(colours[None, rare]).convert("RGB")
    few = true.quantize(OTHER_COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    near = few.convert("RGB")
    if np.abs(np.asarray(near, int) - true).max() > WORST_ERROR:
        return pixels
    palette = colours.copy()
    palette[rare] = _pixels(near)[0]
    return _recoloured(pixels, colours, palette)


def _recoloured(pixels: Pixels, old: Pixels, new: Pixels) -> Pixels:
    """Swap each of the sorted `old` colours for its `new` one, looking up a run of it only once."""
    row = pixels.ravel()
    starts = np.flatnonzero(np.append(True, row[1:] != row[:-1]))
    lengths = np.diff(starts, append=row.size)
    runs = new[np.searchsorted(old, row[starts])]
    return np.repeat(runs, lengths).reshape(pixels.shape)


def _pixels(picture: Image.Image) -> Pixels:
    """Read an RGB picture as Pillow holds it, with a spare fourth byte to each pixel."""
    padded = np.frombuffer(picture.tobytes("raw", "RGBX"), "<u4")
    return padded.reshape(picture.height, picture.width) | OPAQUE


def _picture(pixels: Pixels) -> Image.Image:
    return Image.fromarray(pixels[..., None].view(np.uint8))
