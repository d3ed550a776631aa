import io
import os
import subprocess
import zipfile
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

FORMAT_1_COMMIT = "a7da882"


@pytest.fixture(scope="session")
def require():
    """Skip for want of a program, except where all of them are meant to be installed."""

    def require(present, reason):
        if not present:
            (pytest.fail if os.environ.get("LECTURELIB_NO_SKIPS") else pytest.skip)(reason)

    return require


@pytest.fixture
def format_1_folder(tmp_path, require):
    """A student's folder as the first release made it: its notebooks, and no record."""
    command = ["git", "archive", "--format=zip", f"{FORMAT_1_COMMIT}:notebooks"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True)
    require(archive.returncode == 0, "the first release is read from the git history")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(tmp_path / "lectures")
    return tmp_path / "lectures"
