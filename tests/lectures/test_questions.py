"""The questions in the lectures: their form, their place, and that nothing gives them away."""

from collections import Counter
from itertools import pairwise, takewhile
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell

from tests.lectures.course import cells, each, slide_type
from tools.questions import is_question, questions_in, read_question
from tools.refresh import LECTURES

ANSWERS = Path(__file__).with_name("answers")


def option(letter, reply, name="sum"):
    summary = f"<summary>\n\n**{letter}.** {letter.lower()} < 1\n\n</summary>"
    return f'<details name="{name}" class="option">{summary}\n\n{reply}\n\n</details>\n'


SOUND = "Which?\n\n" + option("A", "**No.** a") + option("B", "**Yes.** b") + option("C", "**No.**")


def test_a_question_is_read_with_its_answer():
    question = read_question(new_markdown_cell(SOUND))
    assert (question.name, question.stem) == ("sum", "Which?")
    assert (question.answer.letter, question.answer.text) == ("B", "b < 1")


@pytest.mark.parametrize(
    ("source", "mend"),
    [
        (SOUND.replace("<summary>\n\n", "<summary>\n", 1), "blank lines"),
        (SOUND.replace("**C.**", "**D.**"), "from A"),
        (SOUND + option("D", "**No.**", name="other"), "one name"),
        (SOUND.replace("**No.**", "**Yes.**", 1), "exactly one"),
    ],
)
def test_a_faulty_question_names_its_mend(source, mend):
    with pytest.raises(ValueError, match=mend):
        read_question(new_markdown_cell(source))


@each(LECTURES)
def test_the_main_line_asks_four_questions_each_on_a_slide_of_its_own(path):
    shown = [cell for cell in cells(path) if slide_type(cell) != "skip"]
    main_line = takewhile(lambda cell: not cell.source.startswith("## Exercises"), shown)
    assert sum(map(is_question, main_line)) >= 4
    for cell, following in pairwise(shown):
        assert is_question(cell) == ('class="option"' in cell.source), cell.id
        if is_question(cell):
            assert slide_type(cell) == slide_type(following) == "slide", cell.id


@each(LECTURES)
def test_each_question_has_its_own_name_and_a_test_of_its_answer(path):
    names = [question.name for question in questions_in(path)]
    assert len(set(names)) == len(names)
    tests = (ANSWERS / f"test_{path.name[:2]}.py").read_text(encoding="utf-8")
    assert [name for name in names if f"def test_{name.replace('-', '_')}(" not in tests] == []


@each(LECTURES)
def test_in_no_lecture_is_one_letter_or_the_longest_option_usually_right(path):
    asked = questions_in(path)
    longest = [max(question.options, key=lambda option: len(option.text)) for question in asked]
    assert sum(option.right for option in longest) <= len(asked) / 2
    assert max(Counter(question.answer.letter for question in asked).values()) <= len(asked) / 2
