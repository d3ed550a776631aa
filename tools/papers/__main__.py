"""Write papers with their keys, and homework and quizzes for Moodle and Canvas."""

import argparse
import re
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np

from tools.papers import bank
from tools.papers.problem import PaperError
from tools.questions import Question, questions_in
from tools.refresh import COURSE

FORMATS = ["pdf", "moodle", "canvas"]
SUFFIXES = {"moodle": "xml", "canvas": "zip"}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.papers", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="a new folder for the files")
    add("--lectures", nargs="+", required=True, metavar="N", help="such as 1-5 13")
    add("--seed", type=int, required=True, help="any whole number; keep it from the students")
    add("--variants", type=int, default=4, help=f"1 to {bank.MOST_VARIANTS} (default: 4)")
    add("--per-lecture", type=int, metavar="N", help="let the seed choose N problems from each")
    add("--title", default="", help="(default: the lectures' numbers)")
    add("--formats", nargs="+", choices=FORMATS, default=FORMATS, help="(default: all)")
    options = parser.parse_args(arguments)
    try:
        _check(options)
        made = _make(options)
        _save(made, options.folder)
    except ModuleNotFoundError as error:
        parser.exit(1, f"{error}. Use `uv run --group bank --group site python -m tools.papers`.\n")
    except (PaperError, OSError) as error:
        parser.exit(1, f"{error}\nNothing was written.\n")
    print(f"Wrote {len(made)} files to {options.folder}. Only those in papers/ hold no answers.")


def _check(options: argparse.Namespace) -> None:
    if not 1 <= options.variants <= bank.MOST_VARIANTS:
        raise PaperError(f"--variants must be from 1 to {bank.MOST_VARIANTS}.")
    if not options.title.isprintable():
        raise PaperError("--title must be one line of printable text.")
    if options.seed < 0:
        raise PaperError("--seed must be 0 or more.")
    if options.per_lecture is not None and options.per_lecture < 1:
        raise PaperError("--per-lecture must be 1 or more.")
    if options.folder.exists() or options.folder.is_symlink():
        raise PaperError(f"{options.folder} exists already. Name a new folder.")
    if options.folder.resolve().is_relative_to(COURSE):
        raise PaperError(f"Students get the files in {COURSE}. Name a folder outside it.")


def _lectures(words: list[str]) -> list[int]:
    known = bank.lectures()
    chosen = set()
    for word in words:
        numbers = _span(word)
        if not numbers or not set(numbers) <= set(known):
            raise PaperError(
                f"Unknown lecture {word!r}. The bank has {', '.join(map(str, known))}. "
                "Name them like this: --lectures 1-5 13"
            )
        chosen.update(numbers)
    return sorted(chosen)


def _span(word: str) -> range:
    """Read "13" or "1-5". Any other word holds no numbers."""
    ends = re.fullmatch(r"(\d\d?)(?:-(\d\d?))?", word)
    if not ends:
        return range(0)
    first, last = ends[1], ends[2] or ends[1]
    return range(int(first), int(last) + 1)


def _draw(lecture: int, options: argparse.Namespace) -> list[bank.Drawn]:
    problems = bank.problems_of(lecture)
    count = options.per_lecture or len(problems)
    if count > len(problems):
        raise PaperError(f"Lecture {lecture:02} has {len(problems)} problems. Lower --per-lecture.")
    rng = np.random.default_rng([options.seed, lecture])
    chosen = rng.permutation(len(problems))[:count]
    return [bank.draw(lecture, problems[i], options.variants, options.seed) for i in sorted(chosen)]


def _questions(lecture: int) -> list[Question]:
    notebooks = list(COURSE.glob(f"{lecture:02}_*.ipynb"))
    try:
        if len(notebooks) != 1:
            raise ValueError(f"It needs one notebook in {COURSE}, and has {len(notebooks)}.")
        return questions_in(notebooks[0])
    except ValueError as error:
        raise PaperError(f"No quiz can be made for lecture {lecture:02}. {error}") from error


def _make(options: argparse.Namespace) -> dict[str, bytes]:
    lectures = _lectures(options.lectures)
    noun = "Lectures" if len(lectures) > 1 else "Lecture"
    title = options.title.strip() or f"{noun} {', '.join(options.lectures)}"
    problems = [drawn for lecture in lectures for drawn in _draw(lecture, options)]
    made = {}
    for name in dict.fromkeys(options.formats):
        writer = import_module(f"tools.papers.{name}")  # each needs libraries of its own
        if name == "pdf":
            made |= writer.papers(title, problems, options.seed)
        else:
            questions = {lecture: _questions(lecture) for lecture in lectures}
            made[f"homework-{name}.{SUFFIXES[name]}"] = writer.homework(title, problems)
            made[f"quiz-{name}.{SUFFIXES[name]}"] = writer.quiz(title, questions)
    return made


def _save(made: dict[str, bytes], folder: Path) -> None:
    """Make the folder appear whole, or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
        draft = Path(temporary, "draft")
        for name, content in made.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        draft.rename(folder)


if __name__ == "__main__":
    main()
