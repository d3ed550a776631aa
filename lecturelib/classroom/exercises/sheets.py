"""Find a question, and its reference answer, in the exercise files."""

import runpy
import tokenize
from collections.abc import Iterable, Iterator
from pathlib import Path

from lecturelib.classroom.exercises.excerpts import excerpt
from lecturelib.classroom.exercises.question import Question
from lecturelib.classroom.folders import enclosing_copy, installed_lectures


def _sheets() -> Iterator[Path]:
    """Yield the exercise files: beside the notebook, in the student's copy, then as installed."""
    installed = installed_lectures() / "exercises"

    def spare_copies_last(file: Path) -> tuple[bool, int, str]:
        in_course = (installed / file.name).exists()
        return not in_course, len(file.name), file.name

    for folder in filter(None, (Path.cwd(), enclosing_copy(Path.cwd()), installed.parent)):
        yield from sorted(folder.glob("exercises/[!.]*.py"), key=spare_copies_last)


def find(name: str, files: Iterable[Path] | None = None) -> Question | None:
    """Return the question called `name` from the first of the files that has one."""
    for file in _sheets() if files is None else files:
        # Run only exercise files: the folder may hold a student's own scripts too.
        content = file.read_bytes()
        if f"def {name}(".encode() in content and b"lecturelib.classroom" in content:
            found = runpy.run_path(str(file)).get(name)
            if isinstance(found, Question):
                return found
    return None


def solution(question: Question) -> str:
    """Return the reference answer, after the imports, constants and helpers that it uses."""
    with tokenize.open(question.answer.__code__.co_filename) as file:
        return excerpt(file.read(), question.name)
