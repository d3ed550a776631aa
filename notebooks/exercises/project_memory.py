"""For the projects' self-checks: a milestone that forbids a large matrix.

The last case is sized so that the forbidden matrix takes about 8 MB, and we measure what the
answer allocates. A case too large to allocate would not do: a laptop may try, and freeze.
"""

import tracemalloc
from dataclasses import dataclass

from lecturelib.classroom.exercises import Exercise, exercise
from lecturelib.classroom.exercises.running import outcomes

MEGABYTES = 4


@dataclass
class WithinMemory(Exercise):
    """An exercise whose last case must be solved in `MEGABYTES`, or the student gets `advice`."""

    advice: str = ""

    def verdict(self, attempt):
        verdict = super().verdict(attempt)  # first, so that the attempt's imports are not counted
        if verdict.startswith("Right") and megabytes_used(attempt, self.cases[-1]) > MEGABYTES:
            return (
                f"Wrong: {self.name} gives the right numbers, but needs over {MEGABYTES} MB "
                f"for the last case.\n{self.advice}"
            )
        return verdict


def within_memory(*, advice, **settings):
    """Decorate a reference answer, as `exercise` does."""
    return lambda answer: WithinMemory(**vars(exercise(**settings)(answer)), advice=advice)


def megabytes_used(function, case):
    tracemalloc.start()
    try:
        tracemalloc.clear_traces()
        outcomes(function, [case])
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
