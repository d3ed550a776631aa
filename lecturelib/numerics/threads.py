"""Keep BLAS to one thread where more would be slower.

NumPy and SciPy each bring their own threads, which hinder each other when they take turns: a
150 × 120 fit takes over ten times as long with them. Large problems do gain from threads.
"""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, wraps
from threading import current_thread, main_thread
from typing import Concatenate, ParamSpec, TypeVar

from threadpoolctl import ThreadpoolController

from lecturelib.numerics.centring import Problem

Result = TypeVar("Result")
Rest = ParamSpec("Rest")
Step = Callable[Concatenate[Problem, Rest], Result]

MIDDLING = range(2_500, 500_000)  # entries of X; BLAS starts no threads for fewer

_libraries = cache(ThreadpoolController)  # finding them takes milliseconds


def without_contention(step: Step[Rest, Result]) -> Step[Rest, Result]:
    """Decorate a step that uses both libraries. The user's setting is restored afterwards."""

    @wraps(step)
    def limited(problem: Problem, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Result:
        # The setting may be shared by the process, so workers that overlap could not restore it.
        wanted = problem.X.size in MIDDLING and current_thread() is main_thread()
        with _libraries().limit(limits=1, user_api="blas") if wanted else nullcontext():
            return step(problem, *args, **kwargs)

    return limited
