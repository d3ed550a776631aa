import os
import subprocess
import sys

from lecturelib.base import progress


def stderr_of(code, delay):
    """Run in a new process, as tqdm is switched off in this one for the notebooks' sake."""
    setup = (
        f"import lecturelib as ll; from lecturelib.base import progress; progress.DELAY = {delay}"
    )
    environment = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    command = [sys.executable, "-c", f"{setup}; {code}"]
    return subprocess.run(command, env=environment, capture_output=True, check=True).stderr


def test_every_item_is_passed_on_when_the_bar_starts(monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0)
    assert list(progress.progress(range(3), "Work")) == [0, 1, 2]
    assert list(progress.progress(iter("abc"), "Work")) == ["a", "b", "c"]


def test_only_slow_work_shows_a_bar_and_the_bar_clears_itself():
    code = "ll.ridge_cv(range(10), range(10), [1])"
    assert stderr_of(code, delay=1000) == b""
    bar = stderr_of(code, delay=0)
    assert b"Folds" in bar and b"1/5" in bar
    assert b"\n" not in bar and bar.endswith(b" \r")
