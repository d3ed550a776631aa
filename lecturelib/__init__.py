"""Linear models for the lectures: checked input, exact answers and nothing to tune."""

from lecturelib.scores import mse, r2

__all__ = [
    "mse",
    "r2",
]
