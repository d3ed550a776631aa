"""Each student's own data for the three projects, picked by their name or number."""

import hashlib
import unicodedata
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecturelib.base.types import Array
from lecturelib.datasets.functions import franke, runge
from lecturelib.datasets.images import mri_slice, terrain


def student_seed(student: str | int) -> int:
    """Turn a name or number into a seed that is the same on every machine.

    Case, spacing, punctuation, Unicode form and a number's leading zeros make no difference.

    >>> student_seed("Émilie du Châtelet") == student_seed(" ÉMILIE  DU CHÂTELET")
    True
    >>> student_seed(12345) == student_seed("12345")
    True
    """
    if isinstance(student, float) and student % 1 == 0:  # as read from a spreadsheet
        student = int(student)
    text = str(student) if isinstance(student, str | int | np.integer) else ""
    # Going through upper case, and dropping the dot of İ, makes Turkish's four i's agree.
    upper = unicodedata.normalize("NFKD", text).upper()
    folded = unicodedata.normalize("NFKD", upper.casefold())
    folded = folded.replace("i\N{COMBINING DOT ABOVE}", "i")
    kept = [c for c in folded if _is_spelling(c)]
    if not kept:
        raise ValueError(f"student must be a name in quotes or a whole number, not {student!r}.")
    key = "".join(str(unicodedata.decimal(c, c)) for c in kept)  # any script's digits become 0 to 9
    digest = hashlib.sha256(key.lstrip("0").encode()).digest()
    return int.from_bytes(digest[:8])


def _is_spelling(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"  # a letter, an accent or a digit


class TerrainVariant(NamedTuple):
    """Four samples, each a pair of positions and values."""

    runge: tuple[Array, Array]  # 100 points in [−1, 1], with noise 0.1
    franke: tuple[Array, Array]  # 400 points in the unit square, with noise 0.1
    survey: tuple[Array, Array]  # 1,000 points (east, north) in km, and their heights in m
    test: tuple[Array, Array]  # 5,000 other points


def terrain_variant(student: str | int) -> TerrainVariant:
    """Return this student's samples of Runge's function, Franke's surface and the `terrain`."""
    rng = np.random.default_rng([student_seed(student), 1])
    x = rng.uniform(-1, 1, 100)
    square = rng.uniform(0, 1, (400, 2))
    east, north, height = terrain()
    surveyed, tested = 1000, 5000
    chosen = rng.permutation(height.size)[: surveyed + tested]
    rows, columns = np.unravel_index(chosen, height.shape)
    points = np.column_stack([east[columns], north[rows]])
    heights = height[rows, columns]
    return TerrainVariant(
        runge=(x, runge(x) + 0.1 * rng.standard_normal(len(x))),
        franke=(square, franke(*square.T) + 0.1 * rng.standard_normal(len(square))),
        survey=(points[:surveyed], heights[:surveyed]),
        test=(points[surveyed:], heights[surveyed:]),
    )


class DeblurringVariant(NamedTuple):
    """Two ways of damaging the `mri_slice`."""

    widths: tuple[float, float]  # of the Gaussian blur, in pixels: down and across
    blurred: Array  # rounded to whole grey levels
    known: NDArray[np.bool_]  # true for a quarter of the pixels


def deblurring_variant(student: str | int) -> DeblurringVariant:
    """Return this student's blur, the scan seen through it, and their choice of pixels."""
    from scipy.ndimage import gaussian_filter  # too slow to load with the other data

    rng = np.random.default_rng([student_seed(student), 2])
    down, across = map(float, rng.uniform(1.4, 1.6, 2))
    scan = mri_slice()
    blur = partial(gaussian_filter, sigma=(down, across), mode="constant", truncate=10)
    blurred = blur(scan) / blur(np.ones_like(scan))  # so the weights add up to 1 at the edges too
    known = rng.permutation(scan.size).reshape(scan.shape) < scan.size // 4
    return DeblurringVariant((down, across), np.round(blurred), known)


class SpectraVariant(NamedTuple):
    """Which rows of the glucose data are set aside."""

    held_out: NDArray[np.bool_]  # true for 6 of the 21 standards
    pilot: NDArray[np.bool_]  # true for 11 of the 34 fermenter samples, spread through the run


def spectra_variant(student: str | int) -> SpectraVariant:
    """Return this student's splits of `glucose_standards` and `glucose_fermenter`."""
    rng = np.random.default_rng([student_seed(student), 3])
    samples = np.arange(34)
    pilot = [rng.choice(stretch) for stretch in np.array_split(samples, 11)]
    return SpectraVariant(held_out=rng.permutation(21) < 6, pilot=np.isin(samples, pilot))
