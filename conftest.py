"""Settings for every test, the notebooks included."""

import os

import pytest

from tools.refresh import LECTURES

pytest.register_assert_rewrite("tests.lectures.after_run_all")

# Whether a progress bar appears depends on the machine's speed, so nbval must not see one.
os.environ["TQDM_DISABLE"] = "1"

# Each file goes whole to one worker. The longest start first, or one would be left running alone.
LONGEST_FIRST = [
    "tests/site/test_published.py",
    "tests/browser/test_lectures.py",
    "tests/lectures/test_touching.py",
    "tests/lectures/test_stored_folders.py",
    "tests/browser/",
    "notebooks/",
    "",
]


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.path in LECTURES:
        from tests.lectures.after_run_all import checks_after

        report.result += checks_after(collector)
    return report


def pytest_collection_modifyitems(items):
    def rank(item):
        return next(n for n, start in enumerate(LONGEST_FIRST) if item.nodeid.startswith(start))

    items.sort(key=rank)
