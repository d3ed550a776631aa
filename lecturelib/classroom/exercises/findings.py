"""Mark one number, which a student may have rounded, against the answer and the known mistakes."""

import inspect
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from lecturelib.classroom.exercises.comparing import ROUNDING, Tolerance
from lecturelib.classroom.exercises.question import Cases, Function, Question
from lecturelib.classroom.exercises.values import one_number, shown

SAME = Tolerance(ROUNDING, margin=0)


class Finding(Question):
    """A question whose answer is one number, which a wrong attempt does not give away."""

    def verdict(self, value: Any, *given: Any) -> str:
        """Say whether `value` is unanswered, right or wrong, for the arguments `given`."""
        if value is None or value is ...:
            return f'Unanswered. For help, run check.hint("{self.name}").'
        if (number := one_number(value)) is None:
            return f"Wrong: {self.name} should be one number, such as 1.5, but is {shown(value)}."
        if not self._takes(given):
            arguments = ", ".join(["value", *inspect.signature(self.answer).parameters])
            return f'Not checked: call check.number("{self.name}", {arguments}).'
        if (doubt := self._doubt(number, given)) is None:
            return f"Right: {self.name} agrees with the reference answer."
        typed = number if isinstance(number, int) else f"{number:.7g}"
        return f"Wrong: {self.name} is not {typed}.\n{doubt}".strip()

    def _doubt(self, number: float, given: tuple[Any, ...]) -> str | None:
        """Return None for a right number, and otherwise what can be said of it, if anything."""
        if (expected := one_number(self.answer(*given))) is None:
            raise TypeError(f"The finding {self.name} must return one number.")
        if self._stands_for(number, expected):
            return None if SAME.agree(number, expected) else self._rival(number, expected, given)
        slips = self._slips(expected, given)
        if likely := [slip for slip in slips if self._stands_for(number, slip)]:
            nearest = min(likely, key=lambda slip: abs(slip - number))
            return slips[nearest]
        if number in _roundings(expected, fewest=2):
            return "Likely mistake: Rounded too far. Give three significant figures."
        return ""

    def _rival(self, number: float, expected: float, given: tuple[Any, ...]) -> str | None:
        """Object to a number that stands for the answer, if it may as well be a known mistake."""
        slips = self._slips(expected, given)
        for slip in sorted(slips, key=lambda slip: abs(slip - number)):
            same_as_typed = abs(slip - number) <= _half_the_last_figure(number)
            if same_as_typed and slip != number and number in _roundings(expected):
                return "If you rounded it, give more figures."
            nearer = abs(slip - number) < abs(expected - number)
            if same_as_typed or (nearer and self.tolerance.agree(slip, expected)):
                return slips[slip]
        return None

    def _stands_for(self, number: float, exact: float) -> bool:
        return self.tolerance.agree(number, exact) or number in _roundings(exact)

    def _slips(self, expected: float, given: tuple[Any, ...]) -> dict[float, str]:
        """Return the number that each known mistake gives, unless it happens to be the answer."""
        slips: dict[float, str] = {}
        for message, (result,) in self._mistaken([given]):
            slip = one_number(result)
            if slip is not None and not SAME.agree(slip, expected):
                slips.setdefault(slip, message)
        return slips


def finding(
    *bare: Any,
    hint: str | None = None,
    cases: Cases = ((),),
    tolerance: float = 0.02,
    margin: float = 0,
) -> Callable[[Function], Finding]:
    """Decorate a function that computes the number which an investigation asks for.

    An answer agrees as for `exercise`, or if it is that number rounded to three or more figures,
    but never if it may as well be a known mistake. If the function takes arguments, `cases` holds
    examples of them for the tests.
    """
    if bare or hint is None:
        raise TypeError('Write @finding(hint="...") above the function that finds the number.')
    return lambda answer: Finding(answer, hint, cases, Tolerance(tolerance, margin))


def _roundings(exact: float, fewest: int = 3) -> list[float]:
    """Return the number as it might be printed. An integer is not to be rounded."""
    figures = [] if isinstance(exact, int) else range(fewest, 17)
    return [float(f"{exact:.{count}g}") for count in figures]


def _half_the_last_figure(number: float) -> float:
    """Return how far a number may have been rounded, if it was typed to three figures or more."""
    if number == 0:
        return 0.0
    typed = Decimal(repr(number)).normalize()
    figures = max(3, len(typed.as_tuple().digits))
    return 0.5 * 10.0 ** (typed.adjusted() + 1 - figures)
