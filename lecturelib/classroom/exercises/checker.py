"""What a student calls: `check`, with its hints and solutions."""

import ast
import linecache
import sys
from collections.abc import Iterable
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

from IPython.core.getipython import get_ipython

from lecturelib.classroom.errors import code_of
from lecturelib.classroom.exercises.marking import Exercise, Finding, Function, Question
from lecturelib.classroom.exercises.sheets import find, sheets, solution
from lecturelib.classroom.source import show_code

Kind = TypeVar("Kind", bound=Question)


class Check:
    """`check(f)` marks your answer f; `check.hint(f)` and `check.solution(f)` help with it."""

    def __call__(self, attempt: Function) -> None:
        """Try your function on several inputs, and print: unanswered, right or wrong."""
        caller = sys._getframe(1)
        if found := _look_up(Exercise, attempt, caller):
            print(_left_behind(attempt, found, caller) or found.verdict(attempt))

    def number(self, name: str, value: Any, *given: Any) -> None:
        """Compare your number with the finding called `name`; `given` picks your variant of it."""
        if found := _look_up(Finding, name, sys._getframe(1)):
            print(found.verdict(value, *given))

    def passes(self, attempt: Function, file: str | Path | None = None) -> bool:
        """Return whether the function is right. With `file`, look only in that exercise file."""
        files = None if file is None else [Path(file)]
        found = _look_up(Exercise, attempt, sys._getframe(1), files)
        return found is not None and found.verdict(attempt).startswith("Right")

    def hint(self, attempt: Function | str) -> None:
        """Print a hint for the exercise that asks for this function, or has this name."""
        if found := _look_up(Question, attempt, sys._getframe(1)):
            print(found.hint)

    def solution(self, attempt: Function | str) -> None:
        """Show the reference answer, with the imports and helpers that it needs."""
        if found := _look_up(Question, attempt, sys._getframe(1)):
            show_code(solution(found))


check = Check()


def _look_up(
    kind: type[Kind], attempt: object, caller: FrameType, files: Iterable[Path] | None = None
) -> Kind | None:
    """Find the question that `attempt` answers, or print that there is none."""
    by_name = isinstance(attempt, str) and kind is not Exercise
    for name in [str(attempt)] if by_name else _names(attempt, caller):
        if isinstance(found := find(name, files or sheets()), kind):
            return found
    if kind is Finding:
        print('No such finding. Keep its name, in quotes: check.number("name", value).')
    else:
        print("No such exercise. Keep the stub's name, and pass the function itself: check(name).")
    return None


def _names(attempt: object, caller: FrameType) -> list[str]:
    """Return the names by which the caller knows a function, and then its own."""
    if not callable(attempt):
        return []
    variables = {**caller.f_globals, **caller.f_locals}
    used = (*caller.f_code.co_names, *caller.f_code.co_varnames)
    aliases = [name for name in used if variables.get(name) is attempt]
    return [*aliases, getattr(attempt, "__name__", "")]


def _left_behind(attempt: Function, question: Exercise, caller: FrameType) -> str | None:
    """Explain if the cell's function was renamed, so that `attempt` is left from an earlier run."""
    shell = get_ipython()
    if shell is None or caller.f_locals is not shell.user_ns:
        return None
    cell = ast.parse("".join(linecache.getlines(caller.f_code.co_filename)))
    defined = [node.name for node in cell.body if isinstance(node, ast.FunctionDef)]
    defined += [
        ast.unparse(node.targets[0])
        for node in cell.body
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    ]
    assigned = [
        node.id
        for node in ast.walk(cell)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]
    helpers = getattr(code_of(attempt), "co_names", ())
    if not defined or {*defined, *assigned} & {*_names(attempt, caller)} or {*defined} & {*helpers}:
        return None
    name = question.answer.__name__
    return (
        f"Not checked: this cell defines {defined[-1]}, but checks {name}, which is left from an "
        f"earlier run. Name your function {name}."
    )
