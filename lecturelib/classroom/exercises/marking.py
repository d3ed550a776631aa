"""What an author writes: a reference answer with its cases and known mistakes."""

import ast
import copy
import inspect
import textwrap
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from lecturelib.classroom.errors import code_of, describe_error
from lecturelib.classroom.exercises.comparing import Tolerance, shape_clash, shown
from lecturelib.classroom.exercises.running import collected, outcomes

Function = Callable[..., Any]
Cases = Sequence[tuple[Any, ...]]


@dataclass
class Question:
    """A reference answer, with its hint, the inputs to try and the known mistakes."""

    answer: Function
    hint: str
    cases: Cases
    tolerance: Tolerance
    mistakes: dict[str, Function] = field(default_factory=dict)

    def __call__(self, *arguments: Any) -> Any:
        """Run the reference answer, so that a mistake can be written as a change to it."""
        return self.answer(*arguments)

    def mistake(self, message: str) -> Callable[[Function], Function]:
        """Decorate a wrong answer. A student whose answer behaves like it sees `message`."""
        return lambda wrong: self.mistakes.setdefault(message, wrong)

    def _likely_mistake(self, results: list[Any], cases: Cases) -> Iterator[str]:
        for message, wrong in self.mistakes.items():
            with np.errstate(all="ignore"):  # the overflow in a known mistake is not the student's
                known = outcomes(wrong, cases)
            if all(map(self.tolerance.fail_alike, results, known)):
                yield f"Likely mistake: {message}"
                return


class Exercise(Question):
    """A question whose answer is a function."""

    def verdict(self, attempt: Function) -> str:
        """Say whether `attempt` is unanswered, right or wrong, and if it is wrong, why."""
        name = self.answer.__name__
        results = outcomes(attempt, self.cases)
        if all(isinstance(result, NotImplementedError) for result in results):
            return f"Unanswered. {_next_step(name, attempt, results[0])}"
        for case, actual in zip(self.cases, results, strict=True):
            expected = collected(self.answer(*copy.deepcopy(case)))
            if not self.tolerance.agree(actual, expected):
                names = inspect.signature(self.answer).parameters
                rows = [*zip(names, case, strict=False), ("expected", expected)]
                lines = [f"Wrong: {name} fails on this input."]
                lines += [f"  {label} = {shown(value)}" for label, value in rows]
                lines += _complaints(attempt, actual, expected)
                return "\n".join([*lines, *self._likely_mistake(results, self.cases)])
        return f"Right: {name} passes all {len(self.cases)} cases."


class Finding(Question):
    """A question whose answer is one number, which a wrong attempt does not give away."""

    def verdict(self, value: Any, *given: Any) -> str:
        """Say whether `value` is unanswered, right or wrong, for the arguments `given`."""
        name = self.answer.__name__
        if value is None or value is ...:
            return f'Unanswered. For help, run check.hint("{name}").'
        entries = np.asarray(value, dtype=object).ravel()
        if len(entries) != 1 or not isinstance(entries[0], Real | Decimal):
            return f"Wrong: {name} should be one number, such as 1.5, but is {shown(value)}."
        needed = inspect.signature(self.answer).parameters
        if len(given) < sum(parameter.default is parameter.empty for parameter in needed.values()):
            return f'Not checked: call check.number("{name}", value, {", ".join(needed)}).'
        number, expected = float(entries[0]), self.answer(*given)
        two_figures, *as_printed = (float(f"{expected:.{figures}g}") for figures in range(2, 7))
        if self.tolerance.agree(number, expected) or number in as_printed:
            return f"Right: {name} agrees with the reference answer."
        wrong = f"Wrong: {name} is not {number:.7g}."
        if number == two_figures:
            return f"{wrong}\nLikely mistake: Rounded too far. Give three significant figures."
        return "\n".join([wrong, *self._likely_mistake([number], [given])])


def exercise(*, hint: str, cases: Cases, tolerance: float = 1e-4) -> Callable[[Function], Exercise]:
    """Decorate a reference answer. Each case is a tuple of arguments; put the smallest first.

    Numbers agree within `tolerance` of the expected value, plus a tenth of `tolerance`.
    """
    if not cases:
        raise ValueError("An exercise needs at least one case, or every answer would pass.")
    return lambda answer: Exercise(answer, hint, cases, Tolerance(tolerance, tolerance / 10))


def finding(
    *, hint: str, tolerance: float = 0.02, margin: float = 0.0, cases: Cases = ((),)
) -> Callable[[Function], Finding]:
    """Decorate a function that computes the number which an investigation asks for.

    An answer agrees within `tolerance` of that number, plus `margin`, or if it is that number
    rounded to three or more figures. If the function takes arguments, `cases` holds examples of
    them for the tests.
    """
    return lambda answer: Finding(answer, hint, cases, Tolerance(tolerance, margin))


def _next_step(name: str, attempt: Function, error: BaseException) -> str:
    """Point at a `raise` that hides the student's work, or else at the hint."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    if code_of(attempt) not in (frame.f_code, None):
        return f"It calls {frame.f_code.co_name}, which still raises NotImplementedError."
    try:
        lines, first = inspect.getsourcelines(frame.f_code)
    except OSError:  # made by exec, so there is no source to read
        lines, first = [], 0
    below = ast.walk(ast.parse(textwrap.dedent("".join(lines))))
    if any(isinstance(node, ast.stmt) and first + node.lineno - 1 > line for node in below):
        return f"Delete the raise NotImplementedError at line {line}: the code below never runs."
    return f"For help, run check.hint({name})."


def _complaints(attempt: Function, actual: Any, expected: Any) -> list[str]:
    if isinstance(actual, BaseException):
        return [f"  yours raised {describe_error(actual, attempt)}"]
    if actual is None:
        return ["  yours returned None. Is the return statement missing?"]
    return [f"  yours = {shown(actual)}", *shape_clash(actual, expected)]
