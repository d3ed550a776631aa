import os

import pytest

from tools.browser import CHROMIUM


@pytest.fixture(scope="session")
def require():
    """Skip for want of a program, except where all of them are meant to be installed."""

    def require(present, reason):
        if not present:
            (pytest.fail if os.environ.get("LECTURELIB_NO_SKIPS") else pytest.skip)(reason)

    return require


@pytest.fixture(scope="session", autouse=True)
def chromium(require):
    require(CHROMIUM, "the browser tests need chromium on the PATH")
