import io
import os
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from jupyter_server.services.kernels.kernelmanager import MappingKernelManager
from jupyterlab.labapp import LabApp

from lecturelib.classroom.command import launch, main
from lecturelib.classroom.folders import RECORD, START_PAGE, installed_lectures


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A course of two small files, in place of the real one."""
    source = tmp_path / "source"
    (source / "exercises").mkdir(parents=True)
    for name in (START_PAGE, "exercises/sheet.py"):
        (source / name).write_text("first")
    monkeypatch.setattr(launch, "installed_lectures", lambda: source)
    return source


@pytest.fixture(autouse=True)
def launches(tmp_path, monkeypatch):
    """The options of each start of JupyterLab. The browser tests start the real one."""
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    monkeypatch.chdir(tmp_path)
    return calls


def test_copies_every_lecture_project_and_sheet_but_no_solution(launches):
    main(["--copy-only"])
    source = installed_lectures()
    given = [*source.glob("*.ipynb"), *source.glob("projects/*"), *source.glob("exercises/*.py")]
    for original in [source / START_PAGE, *given]:
        assert Path("lectures", original.relative_to(source)).read_bytes() == original.read_bytes()
    assert not Path("lectures", "solutions").exists() and not launches


def test_says_what_it_did(source, capsys):
    folder = Path("mes cours d'été")
    for edition in ("first", "second"):
        for name in ("edited.csv", "untouched.csv"):
            (source / name).write_text(edition)
        main([str(folder), "--copy-only"])
        (folder / "edited.csv").write_text("mine")
    assert capsys.readouterr().out.splitlines()[2:6] == [
        "Brought up to date:",
        "  untouched.csv",
        "You have edited these, so they were left as they are:",
        '  edited.csv; its new edition is beside it, as "edited (new edition).csv"',
    ]


@pytest.mark.parametrize("held", [START_PAGE, RECORD])
def test_a_file_held_open_is_left_until_the_next_run(held, source, launches, monkeypatch, capsys):
    def replace_as_on_windows(partial, target, replace=os.replace):
        if Path(target).name == held:
            raise PermissionError(13, "Access is denied")
        replace(partial, target)

    main(["--copy-only"])
    for name in (START_PAGE, "exercises/sheet.py"):
        (source / name).write_text("second")
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace_as_on_windows)
        main([])
    assert launches and f"  {held}: Access is denied\n" in capsys.readouterr().out
    assert Path("lectures/exercises/sheet.py").read_text() == "second"
    main([])
    assert Path("lectures", START_PAGE).read_text() == "second"
    assert "could not" not in capsys.readouterr().out


def test_a_name_that_a_pipe_cannot_carry_does_not_stop_it(source, launches, monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", pipe)
    main(["Łukasz"])
    assert launches and rb"\u0141ukasz" in pipe.buffer.getvalue()


@pytest.mark.parametrize("inside", ["mine", "mine/exercises"])
@pytest.mark.parametrize("recorded", [True, False])
def test_run_from_inside_a_copy_it_opens_that_copy(inside, recorded, source, launches, monkeypatch):
    main(["mine", "--copy-only"])
    copy = Path("mine").resolve()
    if not recorded:
        (copy / RECORD).unlink()
    monkeypatch.chdir(inside)
    main([])
    assert f"--ServerApp.root_dir={copy}" in launches[0] and not list(copy.rglob("lectures"))


@pytest.mark.parametrize("part", ["exercises", START_PAGE])
def test_a_part_of_a_copy_stands_for_that_copy(part, source, launches):
    main(["mine", "--copy-only"])
    main([f"mine/{part}"])
    assert f"--ServerApp.root_dir={Path('mine').resolve()}" in launches[0]


def test_a_linked_data_folder_is_copied_and_a_loop_is_not(source, tmp_path, link):
    data = tmp_path / "data"
    data.mkdir()
    (data / "x.csv").write_text("1")
    link(source / "data", data)
    link(data / "back", source)
    main(["mine", "--copy-only"])
    assert list(Path("mine").rglob("*.csv")) == [Path("mine/data/x.csv")]


def test_the_originals_are_opened_as_they_are(launches):
    main([str(installed_lectures())])
    assert launches and not (installed_lectures() / RECORD).exists()


def test_version_prints_it_and_does_nothing_else(launches, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["--version"])
    assert capsys.readouterr().out == f"lecturelib {version('lecturelib')}\n"
    assert not stop.value.code and not launches and not list(Path().iterdir())


@pytest.mark.parametrize(
    ("typed", "folder", "passed"),
    [
        ("", "lectures", []),
        ("--port 8890", "lectures", ["--port=8890"]),
        ("--no-browser mine --port=1", "mine", ["--no-browser", "--port=1"]),
        ("--port 1 mine", "mine", ["--port=1"]),
    ],
)
def test_other_options_pass_through(typed, folder, passed, source, launches, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000, raising=False)
    main(typed.split())
    root = f"--ServerApp.root_dir={Path(folder).resolve()}"
    page = f"--LabApp.default_url=/lab/tree/{START_PAGE}"
    keys = f"--LabApp.extra_labextensions_path={launch.EXTENSIONS}"
    kinds = [*MappingKernelManager.untracked_message_types.default(), "comm_msg"]
    untracked = [f"--MappingKernelManager.untracked_message_types={kind}" for kind in kinds]
    assert launches == [[root, page, keys, *untracked, "--ip=127.0.0.1", *passed]]


def test_the_users_own_address_replaces_the_default(source, launches):
    main(["--ip", "localhost"])
    assert [word for word in launches[0] if word.startswith("--ip")] == ["--ip=localhost"]


def test_starts_as_root_and_says_so(source, launches, monkeypatch, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: 0, raising=False)
    main([])
    assert "--allow-root" in launches[0] and "You are root" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (["my", "course"], "Quote a name"),
        (["file"], "cannot copy"),
        (["loop"], "cannot copy"),
        (["loop/deeper"], "cannot copy"),
        ([str(installed_lectures() / "mine")], "inside the original"),
    ],
)
def test_a_bad_folder_is_refused_with_the_cause(typed, cause, launches, capsys, link):
    Path("file").touch()
    if typed[0].startswith("loop"):
        link(Path("loop"), "loop")
    with pytest.raises(SystemExit) as stop:
        main(typed)
    assert stop.value.code and cause in capsys.readouterr().err and not launches
