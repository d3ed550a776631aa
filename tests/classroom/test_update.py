"""Corrections reach a student's folder, and their own work is never lost."""

import os
import tempfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lecturelib.classroom.command.editions import fingerprint
from lecturelib.classroom.command.update import Changes, update
from lecturelib.classroom.folders import RECORD, course_files, installed_lectures

NAME, BESIDE = "lecture.ipynb", "lecture (new edition).ipynb"


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").mkdir()
    return tmp_path / "source"


@pytest.fixture
def folder(tmp_path, source):
    publish(source, "first")
    update(tmp_path / "mine", source)
    return tmp_path / "mine"


def publish(source, text):
    nbformat.write(new_notebook(cells=[new_markdown_cell(text), new_code_cell("1")]), source / NAME)


def change(path, how):
    notebook = nbformat.read(path, as_version=4)
    how(notebook)
    nbformat.write(notebook, path)
    return path.read_bytes()


def run_and_save(notebook):
    notebook.metadata["language_info"] = {"name": "python", "version": "3.13"}
    for cell in notebook.cells:
        cell.metadata.update(jupyter={"source_hidden": False}, editable=True, tags=[])
        cell.metadata.setdefault("slideshow", {"slide_type": ""})
        if cell.cell_type == "code":
            cell.update(execution_count=99, outputs=[new_output("stream", text="mine")])
    notebook.cells.append(new_code_cell())


def add_a_note(notebook):
    notebook.cells.append(new_markdown_cell("my note"))


def contents(folder):
    return {name: (folder / name).read_bytes() for name in course_files(folder)}


def test_a_notebook_that_was_only_run_keeps_its_outputs_until_a_correction(folder, source):
    saved = change(folder / NAME, run_and_save)
    assert update(folder, source) == Changes() and contents(folder) == {NAME: saved}
    publish(source, "second")
    assert update(folder, source) == Changes(updated=[NAME])
    assert contents(folder) == contents(source)


def test_a_correction_to_the_outputs_alone_arrives(folder, source):
    change(source / NAME, run_and_save)
    assert update(folder, source).updated == [NAME]


@pytest.mark.parametrize(
    "edit",
    [
        add_a_note,
        lambda notebook: notebook.cells.pop(),
        lambda notebook: notebook.cells.reverse(),
        lambda notebook: notebook.cells[1].update(source="1 "),
        lambda notebook: notebook.cells[1].metadata.update(slideshow={"slide_type": "skip"}),
    ],
)
def test_an_edited_file_gets_its_new_edition_beside_it_once(folder, source, edit):
    mine = change(folder / NAME, edit)
    assert update(folder, source) == Changes(edited=[NAME])
    publish(source, "second")
    assert update(folder, source).new_editions == {NAME: BESIDE}
    assert contents(folder) == {NAME: mine, BESIDE: (source / NAME).read_bytes()}
    (folder / BESIDE).unlink()
    assert update(folder, source) == Changes(edited=[NAME]) and contents(folder) == {NAME: mine}


def test_a_new_edition_is_replaced_unless_it_was_edited_too(folder, source):
    change(folder / NAME, add_a_note)
    for text in ("second", "third"):
        publish(source, text)
        assert update(folder, source).new_editions == {NAME: BESIDE}
    mine = change(folder / BESIDE, add_a_note)
    publish(source, "fourth")
    assert update(folder, source).new_editions == {NAME: "lecture (new edition 2).ipynb"}
    assert (folder / BESIDE).read_bytes() == mine


def test_data_and_pictures_travel_but_solutions_and_caches_do_not(folder, source):
    travelling = ["data/x [1].csv", "figure.png", "projects/solutions.ipynb"]
    staying = ["solutions/a.ipynb", ".ipynb_checkpoints/a.ipynb", "exercises/__pycache__/a.pyc"]
    for name in travelling + staying:
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(b"\x89\r\n")
    assert update(folder, source).added == travelling


@pytest.mark.parametrize("record", [b"", b"[]", b'{"files": {"lecture.ipynb": 1}}', b"\xff"])
def test_a_damaged_record_or_notebook_loses_nothing(folder, source, record):
    (folder / RECORD).write_bytes(record)
    (folder / NAME).write_bytes(record)
    assert update(folder, source).new_editions == {NAME: BESIDE}
    assert (folder / NAME).read_bytes() == record


def test_a_link_is_left_alone(folder, source, tmp_path):
    (folder / NAME).symlink_to((folder / NAME).rename(tmp_path / "elsewhere"))
    publish(source, "second")
    assert update(folder, source).edited == [NAME] and (folder / NAME).is_symlink()


def test_an_interrupted_update_is_finished_by_the_next(folder, source, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    before = contents(folder)
    publish(source, "second")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "fsync", interrupt)
        update(folder, source)
    assert contents(folder) == before
    for left_by_a_kill in (NAME, RECORD):
        (folder / f".{left_by_a_kill}.123.part").write_text("{")
    assert update(folder, source).updated == [NAME]
    assert sorted(path.name for path in folder.iterdir()) == [RECORD, NAME]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["publish", "update", "edit", "lose the record"]), max_size=14))
def test_no_order_of_events_loses_an_edit_or_withholds_the_latest_edition(events):
    with tempfile.TemporaryDirectory() as root:
        source, folder, edits = Path(root, "source"), Path(root, "mine"), {}
        source.mkdir()
        for step, event in enumerate(["publish", "update", *events, "update"]):
            if event == "publish":
                (source / "a.py").write_bytes(latest := f"edition {step}".encode())
            elif event == "update":
                update(folder, source)
            elif event == "edit":
                name = course_files(folder)[step % len(course_files(folder))]
                edits[name] = (folder / name).read_bytes() + b", edited"
                (folder / name).write_bytes(edits[name])
            else:
                (folder / RECORD).unlink(missing_ok=True)
        assert edits.items() <= contents(folder).items()
        assert latest in {content.split(b",")[0] for content in contents(folder).values()}


def test_a_format_1_folder_is_migrated(format_1_folder):
    folder, source = format_1_folder, installed_lectures()
    for path in folder.glob("*.ipynb"):
        change(path, run_and_save)
    sheet = folder / "exercises" / "lecture_03.py"
    sheet.write_bytes(sheet.read_bytes().replace(b"\n", b"\r\n"))
    mine = change(folder / "02_ridge.ipynb", add_a_note)

    changes = update(folder, source)
    assert changes.edited == ["02_ridge.ipynb"]
    assert (folder / "02_ridge.ipynb").read_bytes() == mine
    for name, content in contents(source).items():
        arrived = folder / changes.new_editions.get(name, name)
        assert fingerprint(name, arrived.read_bytes()) == fingerprint(name, content)
    assert update(folder, source) == Changes(edited=["02_ridge.ipynb"])
