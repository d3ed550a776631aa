"""Exercises that check themselves. Their answers and cases are in `notebooks/exercises/`."""

from lecturelib.classroom.exercises.checker import check
from lecturelib.classroom.exercises.findings import Finding, finding
from lecturelib.classroom.exercises.marking import Exercise, exercise

__all__ = ["Exercise", "Finding", "check", "exercise", "finding"]
