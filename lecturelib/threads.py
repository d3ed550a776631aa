"""Keep BLAS to one thread where more would be slower.

NumPy and SciPy each bring their own threads, which hinder each other when they take turns: a
150 × 120 fit takes over ten times as long with them. Large problems do gain from threads.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from lecturelib.centring import Problem

Result = TypeVar("Result")

MIDDLING = range(2_500, 500_000)  # entries of X; BLAS starts no threads for fewer

_libraries = cache(ThreadpoolController)  # finding them takes milliseconds


def without_contention(step: Callable[[Problem], Result]) -> Callable[[Problem], Result]:
    """Decorate a step that uses both libraries. The user's setting is restored afterwards."""

    @wraps(step)
    def limited(problem: Problem) -> Result:
        if problem.X.size not in MIDDLING:
            return step(problem)
        with _libraries().limit(limits=1, user_api="blas"):
            return step(problem)

    return limited
