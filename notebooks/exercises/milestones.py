"""How the projects mark a number: strictly if it was computed, and as printed if it was typed."""

from lecturelib.classroom.exercises import Finding
from lecturelib.classroom.exercises.comparing import Tolerance


def rounded(number, figures):
    return float(f"{number:.{figures}g}")


class AsPrinted(Tolerance):
    """Also accepts the expected number, correctly rounded to three or more significant figures.

    A plain tolerance as wide as that would pass wrong methods, and other students' results.
    """

    def agree(self, actual, expected):
        return super().agree(actual, expected) or any(
            actual == rounded(expected, figures) for figures in (3, 4, 5)
        )


def milestone(*, hint, tolerance=1e-5):
    """Decorate a function that computes a student's own number from their name."""

    def decorate(answer):
        question = Finding(answer, hint, [("your name",)], AsPrinted(tolerance, 0))
        too_short = question.mistake("It is rounded too far. Give three significant figures.")
        too_short(lambda student: rounded(answer(student), 2))
        return question

    return decorate
