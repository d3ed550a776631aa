import os
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

from lecturelib.classroom.command import START_PAGE, installed_lectures, main


@pytest.fixture(autouse=True)
def launches(tmp_path, monkeypatch):
    """The options of each start of JupyterLab. The browser tests start the real one."""
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    monkeypatch.chdir(tmp_path)
    return calls


def test_copies_every_lecture_and_sheet(launches):
    main(["--copy-only"])
    source = installed_lectures()
    for original in [source / START_PAGE, *source.glob("*.ipynb"), *source.glob("exercises/*.py")]:
        assert Path("lectures", original.relative_to(source)).read_bytes() == original.read_bytes()
    assert not launches


def test_adds_what_is_missing_keeps_edits_and_says_which_differ(capsys):
    folder = Path("mes cours d'été")
    main([str(folder), "--copy-only"])
    assert "differ" not in capsys.readouterr().out
    (folder / START_PAGE).write_text("my notes")
    (folder / "exercises" / "lecture_00.py").unlink()
    main([str(folder), "--copy-only"])
    said = capsys.readouterr().out
    assert (folder / START_PAGE).read_text() == "my notes"
    assert (folder / "exercises" / "lecture_00.py").exists()
    assert f"\n  {START_PAGE}\nFor a fresh copy of one, rename" in said


def test_an_interrupted_copy_leaves_no_half_file(monkeypatch):
    def write_half(path, content):
        path.write_text("{")
        assert path.suffix != ".ipynb"  # a power cut would leave this file behind
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        main(["--copy-only"])
    assert not list(Path("lectures").iterdir())


@pytest.mark.parametrize(
    ("typed", "folder", "passed"),
    [
        ("", "lectures", []),
        ("--port 8890", "lectures", ["--port=8890"]),
        ("--no-browser mine --port=1", "mine", ["--no-browser", "--port=1"]),
        ("--port 1 mine", "mine", ["--port=1"]),
    ],
)
def test_other_options_pass_through(typed, folder, passed, launches, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000, raising=False)
    main(typed.split())
    root = f"--ServerApp.root_dir={Path(folder).resolve()}"
    page = f"--LabApp.default_url=/lab/tree/{START_PAGE}"
    assert launches == [[root, page, "--ip=127.0.0.1", *passed]]


def test_the_users_own_address_replaces_the_default(launches):
    main(["--ip", "localhost"])
    assert [word for word in launches[0] if word.startswith("--ip")] == ["--ip=localhost"]


def test_starts_as_root_and_says_so(launches, monkeypatch, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: 0, raising=False)
    main([])
    assert "--allow-root" in launches[0] and "You are root" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("typed", "cause"), [("my course", "Quote a name"), ("file", "cannot copy")]
)
def test_a_bad_folder_is_refused_with_the_cause(typed, cause, launches, capsys):
    Path("file").touch()
    with pytest.raises(SystemExit) as stop:
        main(typed.split())
    assert stop.value.code and cause in capsys.readouterr().err and not launches
