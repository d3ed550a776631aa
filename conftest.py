"""Settings for every test, the notebooks included."""

import os

# Whether a progress bar appears depends on the machine's speed, so nbval must not see one.
os.environ["TQDM_DISABLE"] = "1"

SLOW = ("tests/browser/", "tests/lectures/test_touching.py", "notebooks/")


def pytest_collection_modifyitems(items):
    """Run the quick tests first. The site's take longest, so they start before the other walks."""
    items.sort(key=lambda item: (item.nodeid.startswith(SLOW), "/site/" not in item.nodeid))
