"""Keep BLAS to one thread where more would be slower.

NumPy and SciPy each bring their own threads, which hinder each other when they take turns: a
150 × 120 fit takes over ten times as long with them. Large problems do gain from threads.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Concatenate, ParamSpec, TypeVar

from threadpoolctl import ThreadpoolController

from lecturelib.centring import Problem

Result = TypeVar("Result")
Rest = ParamSpec("Rest")
Step = Callable[Concatenate[Problem, Rest], Result]

MIDDLING = range(2_500, 500_000)  # entries of X; BLAS starts no threads for fewer

_libraries = cache(ThreadpoolController)  # finding them takes milliseconds


def without_contention(step: Step[Rest, Result]) -> Step[Rest, Result]:
    """Decorate a step that uses both libraries. The user's setting is restored afterwards."""

    @wraps(step)
    def limited(problem: Problem, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Result:
        if problem.X.size not in MIDDLING:
            return step(problem, *args, **kwargs)
        with _libraries().limit(limits=1, user_api="blas"):
            return step(problem, *args, **kwargs)

    return limited
