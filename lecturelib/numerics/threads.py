"""Keep BLAS to one thread where more would be slower.

NumPy and SciPy each bring their own threads, which hinder each other when they take turns: a
150 × 120 fit takes over ten times as long with them. Large problems do gain from threads.
"""

from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from functools import cache, wraps
from threading import Lock
from typing import Concatenate, ParamSpec, TypeVar

from threadpoolctl import ThreadpoolController

from lecturelib.numerics.centring import Problem

Result = TypeVar("Result")
Rest = ParamSpec("Rest")
Step = Callable[Concatenate[Problem, Rest], Result]

MIDDLING = range(2_500, 500_000)  # entries of X; BLAS starts no threads for fewer

_libraries = cache(ThreadpoolController)  # finding them takes milliseconds


class _OneThread:
    """The whole process shares one setting: the first caller in sets it, the last restores it."""

    def __init__(self) -> None:
        self._lock, self._callers, self._limit = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._callers += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.close()


_one_thread = _OneThread()


def without_contention(step: Step[Rest, Result]) -> Step[Rest, Result]:
    """Decorate a step that uses both libraries. The user's setting is restored afterwards."""

    @wraps(step)
    def limited(problem: Problem, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Result:
        with _one_thread if problem.X.size in MIDDLING else nullcontext():
            return step(problem, *args, **kwargs)

    return limited
