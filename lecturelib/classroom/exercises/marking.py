"""What an author writes: a reference answer with its cases and known mistakes."""

import ast
import copy
import inspect
import textwrap
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lecturelib.classroom.errors import code_of, describe_error
from lecturelib.classroom.exercises.comparing import Tolerance, shown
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

    def __post_init__(self) -> None:
        listed = isinstance(self.cases, Sequence)
        if not listed or not all(isinstance(case, tuple | list) for case in self.cases):
            raise TypeError("Each case is a tuple of arguments. Write cases=[(3,), (4,)].")

    def __call__(self, *arguments: Any) -> Any:
        """Run the reference answer, so that a mistake can be written as a change to it."""
        return self.answer(*arguments)

    def mistake(self, message: str) -> Callable[[Function], Function]:
        """Decorate a wrong answer. A student whose answer behaves like it sees `message`."""
        if not isinstance(message, str):
            raise TypeError(f'Give the mistake its message: @{self.name}.mistake("...").')
        return lambda wrong: self.mistakes.setdefault(message, wrong)

    @property
    def name(self) -> str:
        """The name by which a notebook asks for this question."""
        return self.answer.__name__

    def _takes(self, arguments: tuple[Any, ...]) -> bool:
        try:
            inspect.signature(self.answer).bind(*arguments)
        except TypeError:
            return False
        return True

    def _mistaken(self, cases: Cases) -> dict[str, list[Any]]:
        with np.errstate(all="ignore"):  # the overflow in a known mistake is not the student's
            return {message: outcomes(wrong, cases) for message, wrong in self.mistakes.items()}


class Exercise(Question):
    """A question whose answer is a function."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.cases:
            raise ValueError("An exercise needs at least one case, or every answer would pass.")
        if not all(map(self._takes, self.cases)):
            raise TypeError(
                f"Each case is a tuple of the arguments of {self.name}"
                f"{inspect.signature(self.answer)}. For one argument, write cases=[([3, 4],)]."
            )

    def verdict(self, attempt: Function) -> str:
        """Say whether `attempt` is unanswered, right or wrong, and if it is wrong, why."""
        results = outcomes(attempt, self.cases)
        if all(isinstance(result, NotImplementedError) for result in results):
            return f"Unanswered. {_next_step(self.name, attempt, results[0])}"
        answers = [collected(self.answer(*copy.deepcopy(case))) for case in self.cases]
        tolerance = self.tolerance.for_answers(answers)
        for case, actual, expected in zip(self.cases, results, answers, strict=True):
            if clashes := list(tolerance.clashes(actual, expected)):
                names = inspect.signature(self.answer).parameters
                rows = [*zip(names, case, strict=False), ("expected", expected)]
                lines = [f"Wrong: {self.name} fails on this input."]
                lines += [f"  {label} = {shown(value)}" for label, value in rows]
                lines += _complaints(attempt, actual, clashes)
                return "\n".join(lines + self._likely_mistake(results))
        return f"Right: {self.name} passes all {len(self.cases)} cases."

    def _likely_mistake(self, results: list[Any]) -> list[str]:
        for message, known in self._mistaken(self.cases).items():
            tolerance = replace(self.tolerance.for_answers(known), any_overflow=True)
            if all(map(tolerance.agree, results, known)):
                return [f"Likely mistake: {message}"]
        return []


def exercise(
    *bare: Any,
    hint: str | None = None,
    cases: Cases = (),
    tolerance: float = 1e-4,
    margin: float = 0,
) -> Callable[[Function], Exercise]:
    """Decorate a reference answer. Each case is a tuple of arguments; put the smallest first.

    Numbers agree within the share `tolerance` of the expected value, and integers exactly.
    `margin` adds an absolute allowance, for an answer that is zero but for rounding.
    """
    if bare or hint is None:
        raise TypeError('Write @exercise(hint="...", cases=[...]) above the reference answer.')
    return lambda answer: Exercise(answer, hint, cases, Tolerance(tolerance, margin))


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


def _complaints(attempt: Function, actual: Any, clashes: list[str]) -> list[str]:
    if isinstance(actual, BaseException):
        return [f"  yours raised {describe_error(actual, attempt)}"]
    if actual is None:
        return ["  yours returned None. Is the return statement missing?"]
    return [f"  yours = {shown(actual)}", *dict.fromkeys(filter(None, clashes))]
