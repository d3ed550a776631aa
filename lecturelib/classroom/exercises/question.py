"""What exercises and findings share: a reference answer with its cases and known mistakes."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lecturelib.classroom.exercises.comparing import Tolerance
from lecturelib.classroom.exercises.running import outcomes

Function = Callable[..., Any]
Cases = Sequence[tuple[Any, ...]]


@dataclass
class Question:
    """A reference answer, with its hint, the inputs to try and the known mistakes."""

    answer: Function
    hint: str
    cases: Cases
    tolerance: Tolerance
    mistakes: dict[str, Function] = field(default_factory=dict)

    def __post_init__(self) -> None:
        listed = isinstance(self.cases, Sequence)
        if not listed or not all(isinstance(case, tuple | list) for case in self.cases):
            raise TypeError("Each case is a tuple of arguments. Write cases=[(3,), (4,)].")

    def __call__(self, *arguments: Any) -> Any:
        """Run the reference answer, so that a mistake can be written as a change to it."""
        return self.answer(*arguments)

    def mistake(self, message: str) -> Callable[[Function], Function]:
        """Decorate a wrong answer. A student whose answer behaves like it sees `message`."""
        if not isinstance(message, str):
            raise TypeError(f'Give the mistake its message: @{self.name}.mistake("...").')
        return lambda wrong: self.mistakes.setdefault(message, wrong)

    @property
    def name(self) -> str:
        """The name by which a notebook asks for this question."""
        return self.answer.__name__

    def _takes(self, arguments: tuple[Any, ...]) -> bool:
        try:
            inspect.signature(self.answer).bind(*arguments)
        except TypeError:
            return False
        return True

    def _mistaken(self, cases: Cases) -> Iterator[tuple[str, list[Any]]]:
        """Yield what to say of each known mistake, with what it gives on the cases."""
        for message, wrong in self.mistakes.items():
            with np.errstate(all="ignore"):  # the overflow in a known mistake is not the student's
                results = outcomes(wrong, cases)
            yield f"Likely mistake: {message}", results
