"""Settings for every test, the notebooks included."""

import os

import pytest

from tools.refresh import LECTURES

pytest.register_assert_rewrite("tests.lectures.after_run_all")

# Whether a progress bar appears depends on the machine's speed, so nbval must not see one.
os.environ["TQDM_DISABLE"] = "1"

SLOW = ("tests/browser/", "tests/lectures/test_touching.py", "notebooks/")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.path in LECTURES:
        from tests.lectures.after_run_all import checks_after

        report.result += checks_after(collector)
    return report


def pytest_collection_modifyitems(items):
    """Run the quick tests first. The site's take longest, so they start before the other walks."""
    items.sort(key=lambda item: (item.nodeid.startswith(SLOW), "/site/" not in item.nodeid))
