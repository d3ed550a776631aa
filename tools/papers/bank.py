"""Load a lecture's problems, and draw variants that are fit to be marked."""

import io
import runpy
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure

from tools.papers.problem import PaperError, Problem, Variant
from tools.refresh import COURSE

BANK = COURSE / "solutions" / "bank"
MOST_VARIANTS = 50
TRIES = 3000
LEAST_ANSWER = 0.02  # text2qti writes the bounds of an answer to four decimals


@dataclass(frozen=True)
class Drawn:
    """A problem, with the variants that one seed gives."""

    lecture: int
    problem: Problem
    variants: list[Variant]

    @property
    def title(self) -> str:
        return f"{self.lecture:02} {self.problem.title}"

    @cached_property
    def pictures(self) -> list[bytes | None]:
        """Each variant's picture, as a PNG file."""
        with _blaming(f"The picture of {self.problem.name} in lecture {self.lecture:02}"):
            return [_png(variant) if variant.picture else None for variant in self.variants]


def lectures() -> list[int]:
    """Return the lectures that have problems."""
    return sorted(int(path.stem[-2:]) for path in BANK.glob("lecture_[0-9][0-9].py"))


def problems_of(lecture: int) -> list[Problem]:
    """Return a lecture's problems, in the order of its file."""
    path = BANK / f"lecture_{lecture:02}.py"
    with _blaming(path.name):
        defined = runpy.run_path(str(path)).values()
        found = [item for item in defined if isinstance(item, Problem)]
        titles = {problem.title for problem in found}
        if not found or len(titles) < len(found):
            raise ValueError("it needs at least one @problem, and a different title for each")
    return found


def draw(lecture: int, problem: Problem, count: int, seed: int) -> Drawn:
    """Draw `count` variants. Asking for more, or for other problems too, changes none of them."""
    rng = np.random.default_rng([seed, lecture, zlib.crc32(problem.name.encode())])
    variants: list[Variant] = []
    with _blaming(f"The problem {problem.name} in lecture {lecture:02}"):
        for _ in range(count):
            variants.append(_next_variant(problem, rng, variants))
    return Drawn(lecture, problem, variants)


def _next_variant(problem: Problem, rng: np.random.Generator, earlier: list[Variant]) -> Variant:
    for _ in range(TRIES):
        variant = problem.draw(rng)
        if variant is not None and _markable(variant) and _fresh(variant, earlier):
            return variant
    raise ValueError(
        f"{TRIES} draws gave no variant {len(earlier) + 1} that is new, with an answer of size "
        f"{LEAST_ANSWER} or more that is clear of its mistakes; widen the ranges of its numbers"
    )


def _markable(variant: Variant) -> bool:
    values = [variant.answer, *variant.mistakes.values()]
    if not np.isfinite(values).all():
        raise ValueError(f"its answer and its mistakes must be finite, and are {values}")
    if not (variant.text.strip() and variant.working.strip() and variant.mistakes):
        raise ValueError("it needs a text, a working and at least one mistake")
    if not 0.005 <= variant.tolerance <= 0.2:
        raise ValueError("its tolerance is a share of the answer, from 0.005 to 0.2")
    if variant.picture and not variant.picture.__doc__:
        raise ValueError("its picture needs a docstring, as a text alternative")
    clear = all(_apart(variant, *pair) for pair in combinations(values, 2))
    return clear and abs(variant.answer) >= LEAST_ANSWER


def _fresh(variant: Variant, earlier: list[Variant]) -> bool:
    """Say whether this is a new problem, to which the two papers before it have other answers."""
    new = all((variant.text, variant.working) != (old.text, old.working) for old in earlier)
    return new and all(_apart(variant, variant.answer, old.answer) for old in earlier[-2:])


def _apart(variant: Variant, one: float, other: float) -> bool:
    """Say whether two values would stay apart if their margins were doubled."""
    gap = 0.5 if variant.exact else 2 * (variant.margin(one) + variant.margin(other))
    return abs(one - other) > gap


def _png(variant: Variant) -> bytes:
    file = io.BytesIO()
    # Black and white, for the photocopier, and whatever the user's own style is.
    style = {"axes.grid": True, "axes.axisbelow": True, "grid.color": "0.7", "font.size": 9}
    with matplotlib.style.context(["default", "grayscale", style]):
        figure = Figure(figsize=(5.6, 3.1), layout="constrained", facecolor="white")
        variant.picture(figure.subplots())
        figure.savefig(file, format="png", dpi=150, metadata={"Software": None})
    return file.getvalue()


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise PaperError(f"{what} is broken. {type(error).__name__}: {error}") from error
