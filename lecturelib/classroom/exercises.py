"""Exercises that check themselves. Their answers and cases are in `notebooks/exercises/`."""

import copy
import inspect
import runpy
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from lecturelib.classroom.command import installed_lectures
from lecturelib.classroom.source import describe_error, show_source, source_file

Function = Callable[..., Any]

TIME_LIMIT = 10  # seconds for all the cases of one check


@dataclass
class Exercise:
    """A reference answer, with its hint, the inputs to try and the known mistakes."""

    answer: Function
    hint: str
    cases: Sequence[tuple[Any, ...]]
    tolerance: float
    mistakes: dict[str, Function] = field(default_factory=dict)

    def __call__(self, *arguments: Any) -> Any:
        """Run the reference answer, so that a mistake can be written as a change to it."""
        return self.answer(*arguments)

    def mistake(self, message: str) -> Callable[[Function], Function]:
        """Decorate a wrong answer. A student whose function behaves like it sees `message`."""
        return lambda wrong: self.mistakes.setdefault(message, wrong)

    def verdict(self, attempt: Function) -> str:
        """Say whether `attempt` is unanswered, right or wrong, and if it is wrong, why."""
        name = self.answer.__name__
        outcomes = _outcomes(attempt, self.cases)
        if all(isinstance(outcome, NotImplementedError) for outcome in outcomes):
            return f"Unanswered. For help, run check.hint({name})."
        for case, actual in zip(self.cases, outcomes, strict=True):
            expected = self.answer(*copy.deepcopy(case))
            if not self._agree(actual, expected):
                names = inspect.signature(self.answer).parameters
                rows = [*zip(names, case, strict=False), ("expected", expected)]
                lines = [f"Wrong: {name} fails on this input."]
                lines += [f"  {label} = {_shown(value)}" for label, value in rows]
                lines += [_complaint(attempt, actual), *self._likely_mistake(outcomes)]
                return "\n".join(lines)
        return f"Right: {name} passes all {len(self.cases)} cases."

    def _likely_mistake(self, outcomes: list[Any]) -> Iterator[str]:
        for message, wrong in self.mistakes.items():
            with np.errstate(all="ignore"):  # the overflow in a known mistake is not the student's
                known = _outcomes(wrong, self.cases)
            if all(map(self._agree, outcomes, known)):
                yield f"Likely mistake: {message}"
                return

    def _agree(self, actual: Any, expected: Any) -> bool:
        if isinstance(actual, BaseException) or isinstance(expected, BaseException):
            return type(actual) is type(expected)
        try:
            if isinstance(expected, tuple):
                return len(actual) == len(expected) and all(map(self._agree, actual, expected))
            got, wanted = (np.squeeze(np.asarray(v, dtype=complex)) for v in (actual, expected))
        except (TypeError, ValueError):
            return False
        if actual is None or got.shape != wanted.shape:
            return False
        if not np.isfinite(wanted).all():  # an overflow is inf or NaN, depending on the method
            return not np.isfinite(got).all()
        return np.allclose(got, wanted, rtol=self.tolerance, atol=self.tolerance / 10)


def exercise(
    *, hint: str, cases: Sequence[tuple[Any, ...]], tolerance: float = 1e-4
) -> Callable[[Function], Exercise]:
    """Decorate a reference answer. Each case is a tuple of arguments; put the smallest first.

    Numbers agree within `tolerance` of the expected value, plus a tenth of `tolerance`.
    """
    return lambda answer: Exercise(answer, hint, cases, tolerance)


class Check:
    """`check(f)` marks your answer f; `check.hint(f)` and `check.solution(f)` help with it."""

    def __call__(self, attempt: Function) -> None:
        """Try your function on several inputs, and print: unanswered, right or wrong."""
        if found := _find(attempt):
            print(found.verdict(attempt))

    def hint(self, attempt: Function) -> None:
        """Print a hint for the exercise that asks for this function."""
        if found := _find(attempt):
            print(found.hint)

    def solution(self, attempt: Function) -> None:
        """Show the reference answer to the exercise that asks for this function."""
        if found := _find(attempt):
            show_source(found.answer)


check = Check()


def _find(attempt: Function) -> Exercise | None:
    """Look up an exercise by its function's name: beside the notebook, then as installed."""
    name = getattr(attempt, "__name__", None)
    for folder in (Path.cwd(), installed_lectures()):
        for file in sorted(folder.glob("exercises/lecture_*.py")):
            if f"def {name}(" in file.read_text(encoding="utf-8"):
                found = runpy.run_path(str(file)).get(str(name))
                if isinstance(found, Exercise):
                    return found
    print("No such exercise. Keep the stub's name, and pass the function itself: check(name).")
    return None


def _outcomes(function: Function, cases: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Return what the function gives or raises on a copy of each case, which it may change."""
    deadline, tracer = time.monotonic() + TIME_LIMIT, sys.gettrace()
    own_file = source_file(function)

    def watch(frame: FrameType, *_: object) -> Any:
        """Run before each of the student's lines, so that an endless loop cannot stop Run All."""
        if frame.f_code.co_filename != own_file:
            return None
        if time.monotonic() > deadline:
            raise TimeoutError(f"still running after {TIME_LIMIT} s. Does a loop never end?")
        return watch

    outcomes = []
    for case in cases:
        try:
            sys.settrace(watch)
            result = function(*copy.deepcopy(case))
            outcomes.append(list(result) if isinstance(result, Iterator) else result)
        except (Exception, SystemExit) as error:
            outcomes.append(error)
        finally:
            sys.settrace(tracer)
    return outcomes


def _complaint(attempt: Function, actual: Any) -> str:
    if isinstance(actual, BaseException):
        return f"  yours raised {describe_error(actual, attempt)}"
    if actual is None:
        return "  yours returned None. Is the return statement missing?"
    return f"  yours = {_shown(actual)}"


def _shown(value: Any) -> str:
    if isinstance(value, tuple | list):
        parts = ", ".join(map(_shown, value))
        return f"[{parts}]" if isinstance(value, list) else f"({parts})"
    if isinstance(value, np.ndarray | np.number | float):
        text = np.array2string(np.asarray(value), precision=6, threshold=60, separator=", ")
        return text if np.ndim(value) < 2 else "\n    " + text.replace("\n", "\n    ")
    return getattr(value, "__name__", None) or repr(value)
