"""What a student calls: `check`, with its hints and solutions."""

import inspect
import sys
import traceback
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

from lecturelib.classroom.errors import inner_function
from lecturelib.classroom.exercises.findings import Finding
from lecturelib.classroom.exercises.marking import Exercise
from lecturelib.classroom.exercises.question import Function, Question
from lecturelib.classroom.exercises.sheets import find, solution
from lecturelib.classroom.source import show_code

Kind = TypeVar("Kind", bound=Question)


class Check:
    """`check(f)` marks your answer f; `check.hint(f)` and `check.solution(f)` help with it."""

    def __call__(self, attempt: Function) -> None:
        """Try your function on several inputs, and print: unanswered, right or wrong."""
        if found := _look_up(Exercise, attempt):
            print(found.verdict(attempt))
            if _from_an_earlier_cell(attempt):
                print(
                    f"This is the {found.name} of an earlier cell or run. "
                    "If you have renamed yours, give it that name again."
                )

    def number(self, name: str, value: Any, *given: Any) -> None:
        """Compare your number with the finding called `name`; `given` picks your variant of it."""
        if found := _look_up(Finding, name):
            print(found.verdict(value, *given))

    def passes(
        self, attempt: Function, file: str | Path | None = None, *, name: str | None = None
    ) -> bool:
        """Return whether the function is a right answer to the exercise `name` in `file`.

        By default, the name is the function's, and the file is any of the course's.
        """
        files = None if file is None else [Path(file)]
        if name is None:
            found = _look_up(Exercise, attempt, files)
        elif isinstance(named := find(name, files), Exercise):
            found = named
        else:  # an error, or the grader's slip would fail everyone
            raise ValueError(f"There is no exercise called {name!r} in {file or 'the course'}.")
        return found is not None and found.verdict(attempt).startswith("Right")

    def hint(self, attempt: Function | str) -> None:
        """Print a hint for the exercise that asks for this function, or has this name."""
        if found := _look_up(Question, attempt):
            print(found.hint)

    def solution(self, attempt: Function | str) -> None:
        """Show the reference answer, with the imports and helpers that it needs."""
        if found := _look_up(Question, attempt):
            show_code(solution(found))


check = Check()


def _look_up(kind: type[Kind], attempt: object, files: list[Path] | None = None) -> Kind | None:
    """Find the question that `attempt` names or answers, or print why there is none."""

    def called(*names: str) -> list[Kind]:
        questions = [find(name, files) for name in names]
        return [question for question in questions if isinstance(question, kind)]

    found: list[Kind] = []
    if callable(attempt):
        caller = sys._getframe(2)  # the code that called a method of Check
        own_name = getattr(attempt, "__name__", "")
        found = called(*_variables_of(attempt, caller)) or called(own_name)
    elif isinstance(attempt, str) and kind is not Exercise:  # a name alone cannot be marked
        found = called(attempt)
    if len(found) == 1:
        return found[0]
    if found:
        print('Not checked: it has several names. Say which: check.passes(f, file, name="...").')
    elif kind is Finding:
        print('No such finding. Keep its name, in quotes: check.number("name", value).')
    else:
        print("No such exercise. Keep the stub's name, and pass the function itself: check(name).")
    return None


def _variables_of(attempt: Function, caller: FrameType) -> set[str]:
    """Return what the calling code calls a function, as after `rms = lambda ...` or `rms = f`."""
    variables = {**getattr(attempt, "__globals__", {}), **caller.f_globals, **caller.f_locals}
    written = (*caller.f_code.co_names, *caller.f_code.co_varnames)
    return {name for name in written if variables.get(name) is attempt}


def _from_an_earlier_cell(attempt: Function) -> bool:
    """Tell it by the file's name, which differs from cell to cell and changes with every edit."""
    running = {frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe())}
    inner = inner_function(attempt)
    in_notebook = inspect.isfunction(inner) and inner.__module__ == "__main__"
    return in_notebook and inner.__code__.co_filename not in running
