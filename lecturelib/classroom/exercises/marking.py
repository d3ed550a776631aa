"""Mark a function, by trying it and the reference answer on the same cases."""

import ast
import copy
import inspect
import textwrap
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import CodeType
from typing import Any

from lecturelib.classroom.errors import code_of, describe_error
from lecturelib.classroom.exercises.comparing import UNEXPLAINED, Tolerance
from lecturelib.classroom.exercises.question import Cases, Function, Question
from lecturelib.classroom.exercises.running import collected, megabytes_used, outcomes
from lecturelib.classroom.exercises.values import shown


@dataclass
class Exercise(Question):
    """A question whose answer is a function."""

    megabytes: float | None = None  # that the last case may allocate
    advice: str = ""  # for an answer that takes more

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
                lines = [f"Wrong: {self.name} fails on this input."]
                names = inspect.signature(self.answer).parameters
                for name, argument in zip(names, case, strict=False):
                    lines.append(f"  {name} = {shown(argument)}")
                lines.append(f"  expected = {shown(expected)}")
                lines += _complaints(attempt, actual, clashes)
                lines += self._likely_mistake(results)
                return "\n".join(lines)
        # Measured on a second run, so that the attempt's imports are not counted.
        if self.megabytes is not None and megabytes_used(attempt, self.cases[-1]) > self.megabytes:
            return (
                f"Wrong: {self.name} gives the right numbers, but needs over {self.megabytes} MB "
                f"for the last case.\n{self.advice}"
            ).strip()
        return f"Right: {self.name} passes all {len(self.cases)} cases."

    def _likely_mistake(self, results: list[Any]) -> list[str]:
        for message, known in self._mistaken(self.cases):
            tolerance = replace(self.tolerance.for_answers(known), any_overflow=True)
            if all(map(tolerance.agree, results, known)):
                return [message]
        return []


def exercise(
    *bare: Any,
    hint: str | None = None,
    cases: Cases = (),
    tolerance: float = 1e-4,
    margin: float = 0,
    megabytes: float | None = None,
    advice: str = "",
) -> Callable[[Function], Exercise]:
    """Decorate a reference answer. Each case is a tuple of arguments; put the smallest first.

    Numbers agree within the share `tolerance` of the expected value, and integers exactly.
    `margin` adds an absolute allowance, for an answer that is zero but for rounding.
    An answer that allocates over `megabytes` on the last case is wrong, and is told `advice`.
    """
    if bare or hint is None:
        raise TypeError('Write @exercise(hint="...", cases=[...]) above the reference answer.')
    allowed = Tolerance(tolerance, margin)
    return lambda answer: Exercise(answer, hint, cases, allowed, megabytes=megabytes, advice=advice)


def _next_step(name: str, attempt: Function, error: BaseException) -> str:
    """Point at a `raise` that hides the student's work, or else at the hint."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    if code_of(attempt) not in (frame.f_code, None):
        return f"It calls {frame.f_code.co_name}, which still raises NotImplementedError."
    if _has_code_below(frame.f_code, line):
        return f"Delete the raise NotImplementedError at line {line}: the code below never runs."
    return f"For help, run check.hint({name})."


def _has_code_below(function: CodeType, line: int) -> bool:
    try:
        lines, first = inspect.getsourcelines(function)
    except OSError:  # made by exec, so there is no source to read
        return False
    nodes = ast.walk(ast.parse(textwrap.dedent("".join(lines))))
    last = max(node.lineno for node in nodes if isinstance(node, ast.stmt))
    return first + last - 1 > line


def _complaints(attempt: Function, actual: Any, clashes: list[str]) -> list[str]:
    if isinstance(actual, BaseException):
        return [f"  yours raised {describe_error(actual, attempt)}"]
    if actual is None:
        return ["  yours returned None. Is the return statement missing?"]
    sentences = [clash for clash in dict.fromkeys(clashes) if clash != UNEXPLAINED]
    return [f"  yours = {shown(actual)}", *sentences]
