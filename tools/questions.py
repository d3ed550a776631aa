"""Read a lecture's questions from their Markdown cells."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

OPTION = re.compile(
    r'<details name="(?P<group>[^"]+)" class="option"><summary>\n\n'
    r"\*\*(?P<letter>[A-Z])\.\*\* (?P<text>.*?)\n\n</summary>\n\n"
    r"(?P<reply>\*\*(?:Yes|No)\.\*\*.*?)\n\n</details>",
    re.S,
)


@dataclass(frozen=True)
class Option:
    """One answer that a student may choose, and what we say to it."""

    letter: str
    text: str
    reply: str

    @property
    def right(self) -> bool:
        return self.reply.startswith("**Yes.**")


@dataclass(frozen=True)
class Question:
    """A cell tagged `question`. All its text is Markdown."""

    name: str
    stem: str
    options: tuple[Option, ...]

    @property
    def answer(self) -> Option:
        return next(option for option in self.options if option.right)


def is_question(cell: NotebookNode) -> bool:
    return "question" in cell.metadata.get("tags", [])


def read_question(cell: NotebookNode) -> Question:
    """Take a question apart, or say how it departs from the form on the instructors' page."""
    stem, _, _ = cell.source.partition("<details")
    rest = cell.source.removeprefix(stem)
    found = list(OPTION.finditer(rest))
    options = tuple(Option(match["letter"], match["text"], match["reply"]) for match in found)
    letters = "".join(option.letter for option in options)
    faults = {
        "keep the form of each option, with its blank lines": OPTION.sub("", rest).strip(),
        "letter three or four options from A": letters not in ("ABC", "ABCD"),
        "give all its options one name": len({match["group"] for match in found}) != 1,
        "start exactly one reply with **Yes.**": sum(option.right for option in options) != 1,
    }
    for mend, at_fault in faults.items():
        if at_fault:
            raise ValueError(f"In the question that starts {stem[:50]!r}, {mend}.")
    return Question(found[0]["group"], stem.strip(), options)


def questions_in(path: Path) -> list[Question]:
    """Return a notebook's questions, in order."""
    cells = nbformat.read(path, as_version=4).cells
    return [read_question(cell) for cell in cells if is_question(cell)]
