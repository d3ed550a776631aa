import pytest

from tools.browser import CHROMIUM


@pytest.fixture(scope="session", autouse=True)
def chromium(require):
    require(CHROMIUM, "the browser tests need chromium on the PATH")
