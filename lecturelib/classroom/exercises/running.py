"""Run a student's function against the clock, so that an endless loop cannot stop Run All."""

import copy
import dis
import sys
import sysconfig
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

TIME_LIMIT = 10  # seconds for all the cases of one check
LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


class _TimeUp(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class _Clock:
    """Looks at the time on every call, and before every line outside the installed libraries."""

    def __init__(self) -> None:
        self._deadline = time.monotonic() + TIME_LIMIT
        self._running = False

    def run(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """Return what the function gives or raises."""
        tracer, self._running = sys.gettrace(), True
        try:
            sys.settrace(self._watch)
            return collected(function(*arguments))
        except _TimeUp as error:
            self._running = False
            message = f"still running after {TIME_LIMIT} s. Does a loop never end?"
            return TimeoutError(message).with_traceback(error.__traceback__)
        except (Exception, SystemExit) as error:
            return error
        finally:
            self._running = False
            sys.settrace(tracer)

    def _watch(self, frame: FrameType, event: str, _: object) -> Any:
        in_library = frame.f_code.co_filename.startswith(LIBRARIES)
        # Between a student's lines, as on a call or a yield, the error would name no line.
        if (in_library or event in ("line", "opcode")) and time.monotonic() > self._deadline:
            raise self._time_up(frame)
        if in_library:
            return None
        if event == "call" and _jumps_on_the_spot(frame.f_code):
            frame.f_trace, frame.f_trace_opcodes = self._watch, True
        return self._watch

    def _time_up(self, frame: FrameType) -> _TimeUp:
        # Raising switches tracing off. If a bare `except:` drops the error, switch it on again.
        error = _TimeUp()
        weakref.finalize(error, self._resume, frame)
        return error

    def _resume(self, frame: FrameType) -> None:
        if self._running:
            frame.f_trace = self._watch
            sys.settrace(self._watch)


@lru_cache
def _jumps_on_the_spot(code: CodeType) -> bool:
    """Find a loop such as `while True: pass`, which never starts a new line."""
    steps = dis.get_instructions(code)
    return any(step.opcode in dis.hasjrel and step.argval == step.offset for step in steps)


def collected(result: Any) -> Any:
    """Run a generator or other iterator to its end, so that its items can be compared."""
    return list(result) if isinstance(result, Iterator) else result


def outcomes(function: Callable[..., Any], cases: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Return what the function gives or raises on a copy of each case, which it may change."""
    clock = _Clock()
    return [clock.run(function, copy.deepcopy(case)) for case in cases]
