"""Time one job against its peers, and print the outcome as a Markdown table."""

import os
import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturelib.base.types import Array

BUDGET = 1.0  # seconds of repeats for each contender; a slower one runs once
MAX_REPEATS = 200

HEADER = ("Work", "Ours", "Peer", "Its time", "Ratio", "Floor", "Error", "Ours", "Peer's")


@dataclass(frozen=True)
class Peer:
    """Another way to do the job. `floor` is the least speed-up over it that we accept."""

    name: str
    run: Callable[[], Any]
    floor: float | None = None
    share: float = 1.0  # the part of the job that `run` does; its time is scaled up to the whole


@dataclass(frozen=True)
class Race:
    """A job. Every contender returns the same kind of answer, which `error` turns into a number."""

    ours: Callable[[], Any]
    peers: Sequence[Peer]
    measure: str = ""  # what the error is
    error: Callable[[Any], float] | None = None
    tolerance: float = float("inf")  # the largest error that we accept from ourselves
    megabytes: float | None = None  # the most that we may allocate at once


Clock = Callable[[], float]


def distance_from(truth: Array) -> Callable[[Array], float]:
    """Return a measure of an answer's largest error, relative to the largest true value."""
    return lambda answer: np.abs(answer - truth).max() / np.abs(truth).max()


def cpu_time() -> float:
    """Return the processor time of this process and its children, which other work barely moves."""
    return time.process_time() + os.times().children_user + os.times().children_system


def peak_megabytes(run: Callable[[], Any]) -> float:
    """Return the most memory that a run allocates at once."""
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def best_time(run: Callable[[], Any], clock: Clock) -> tuple[float, Any]:
    """Return the shortest time of several runs, and the answer."""
    times: list[float] = []
    while sum(times) < BUDGET and len(times) < MAX_REPEATS:
        start = clock()
        answer = run()
        times.append(clock() - start)
    return min(times), answer


def run_race(name: str, race: Race, clock: Clock) -> bool:
    """Print one row for each peer. Return whether every floor and the tolerance were met."""
    our_time, our_answer = best_time(race.ours, clock)
    our_error = race.error(our_answer) if race.error else 0.0
    accurate = our_error <= race.tolerance
    outcomes = [accurate]
    if race.megabytes:
        peak = peak_megabytes(race.ours)
        small = peak <= race.megabytes
        outcomes.append(small)
        name += flag(f", in {peak:.0f} MB of {race.megabytes:g}", small)
    for peer in race.peers:
        peer_time, peer_answer = best_time(peer.run, clock)
        peer_time /= peer.share
        ratio = peer_time / our_time
        fast = peer.floor is None or ratio >= peer.floor
        outcomes.append(fast)
        floor = "" if peer.floor is None else flag(f"{peer.floor:.3g}×", fast)
        errors = ["", ""]
        if race.error:
            errors = [flag(f"{our_error:.0e}", accurate), f"{race.error(peer_answer):.0e}"]
        speed_up = f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:#.2g}×"
        times = _duration(our_time), peer.name, _duration(peer_time)
        print_row([name, *times, speed_up, floor, race.measure, *errors])
    return all(outcomes)


def print_header(titles: Sequence[str]) -> None:
    """Start a Markdown table."""
    print_row(titles)
    print("|" + "---|" * len(titles))


def print_row(cells: Iterable[str]) -> None:
    """Print one row of a Markdown table at once."""
    print("| " + " | ".join(cells) + " |", flush=True)


def flag(text: str, met: bool) -> str:
    """Mark a figure that misses its target."""
    return text if met else f"{text} **missed**"


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"
