import os
import subprocess
import sys

from lecturelib.base import progress

QUICK_THEN_SLOW = """
import sys
import lecturelib as ll
from lecturelib.base import progress

for delay in 1000, 0:
    progress.DELAY = delay
    ll.ridge_cv(range(10), range(10), [1])
    sys.stderr.write("done")
"""


def test_every_item_is_passed_on_when_the_bar_starts(monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0)
    assert list(progress.progress(range(3), "Work")) == [0, 1, 2]
    assert list(progress.progress(iter("abc"), "Work")) == ["a", "b", "c"]


def test_only_slow_work_shows_a_bar_and_the_bar_clears_itself():
    """Run in a new process, as tqdm is switched off in this one for the notebooks' sake."""
    environment = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    command = [sys.executable, "-c", QUICK_THEN_SLOW]
    run = subprocess.run(command, env=environment, capture_output=True, check=True)
    quick, bar, _ = run.stderr.split(b"done")
    assert quick == b""
    assert b"Folds" in bar and b"1/5" in bar
    assert b"\n" not in bar and bar.endswith(b" \r")
