"""A box that marks a finding. The checker's own verdicts are tabulated while the site is built."""

import html
import itertools
import json
import math
from collections.abc import Callable, Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

from lecturelib.classroom.exercises import Finding

TYPED_FIGURES = range(2, 10)  # a rounding has a verdict of its own, unlike its neighbours
FAR = 1e6  # times the largest number that matters; the verdict changes no more beyond it


def verdicts(finding: Finding, *given: Any) -> list[tuple[float, str]]:
    """Return rising numbers, each with the verdict that holds from it up to the next."""
    answer = finding.answer(*given)
    slips = finding._slips(answer, given)

    class Solved(Finding):  # or each verdict would work the answer and every mistake out again
        def _slips(self, *_: Any) -> dict[float, str]:
            return slips

    solved = Solved(lambda: answer, finding.hint, finding.cases, finding.tolerance)

    def verdict(number: float) -> str:
        first, *reasons = solved.verdict(number).split("\n")
        return " ".join([first.partition(":")[0] + ".", *reasons])

    probes = [(number, verdict(number)) for number in _landmarks([answer, *slips])]
    steps = [_steps(verdict, low, high) for low, high in itertools.pairwise(probes)]
    return [probes[0], *itertools.chain(*steps)]


def box(finding: Finding, *given: Any) -> str:
    """Return the form that findings.js brings to life."""
    table = html.escape(json.dumps(verdicts(finding, *given)))
    return (
        f'<form class="finding" data-verdicts="{table}"><label><code>{finding.name}</code> = '
        '<input autocomplete="off" spellcheck="false" placeholder="your number"></label> '
        '<button>Check</button><p role="status"></p></form>'
    )


def _landmarks(numbers: list[float]) -> list[float]:
    """Return the numbers, each way to round them, the floats beside all those, and two far ends."""
    finite = [float(number) for number in numbers if math.isfinite(number)]
    ways = itertools.product(finite, TYPED_FIGURES, (ROUND_FLOOR, ROUND_CEILING))
    exact = finite + [float(Context(*way).create_decimal(number)) for number, *way in ways]
    beside = [math.nextafter(number, side) for number in exact for side in (-math.inf, math.inf)]
    far = FAR * max(1, *map(abs, finite))
    return sorted({-far, *exact, *beside, far})


def _steps(
    verdict: Callable[[float], str], low: tuple[float, str], high: tuple[float, str]
) -> Iterator[tuple[float, str]]:
    """Bisect down to neighbouring floats, and yield each number at which the verdict changes."""
    if low[1] == high[1]:
        return
    number = (low[0] + high[0]) / 2
    if number in (low[0], high[0]):
        yield high
        return
    middle = number, verdict(number)
    yield from _steps(verdict, low, middle)
    yield from _steps(verdict, middle, high)
