import contextlib
import io
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

FORMAT_1_COMMIT, FORMAT_2_COMMIT = "a7da882", "7f3e71c"


@pytest.fixture(scope="session")
def require():
    """Skip for want of a program, except where all of them are meant to be installed."""

    def require(present, reason):
        if not present:
            (pytest.fail if os.environ.get("LECTURELIB_NO_SKIPS") else pytest.skip)(reason)

    return require


@pytest.fixture
def link(require):
    """Make a symbolic link, or skip where that is not allowed, as on most Windows accounts."""

    def link(path, target):
        with contextlib.suppress(OSError, NotImplementedError):
            path.symlink_to(target, target_is_directory=Path(target).is_dir())
        require(path.is_symlink(), "symbolic links are not allowed here")

    return link


@pytest.fixture(params=[FORMAT_1_COMMIT, FORMAT_2_COMMIT])
def stored_folder(request, tmp_path, require):
    """A student's folder as each release made it: the first with no record, the second with one."""
    require(shutil.which("git"), "the releases are read with git")
    command = ["git", "-c", "core.autocrlf=false", "archive", "--format=zip", "-0"]
    command += [f"{request.param}:notebooks", ".", ":!solutions"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True)
    require(archive.returncode == 0, "the releases are read from the git history")
    folder = tmp_path / "lectures"
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    if request.param == FORMAT_2_COMMIT:
        shutil.copy(Path(__file__).with_name("format_2.json"), folder / ".lecturelib.json")
    return folder
