"""Corrections reach a student's folder, and their own work is never lost."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lecturelib.classroom.command.editions import Edition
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


def publish(source, text, *more):
    cells = [new_markdown_cell(text, id="text"), new_code_cell("1", id="code")]
    cells += [new_markdown_cell(extra, id=extra) for extra in more]
    nbformat.write(new_notebook(cells=cells), source / NAME)


def notice(path):
    """The lines that a new edition's first cell lists."""
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return [line.strip() for line in notebook.cells[0].source.splitlines() if line[:1] == " "]


def change(path, how):
    notebook = nbformat.read(path, as_version=4)
    how(notebook)
    nbformat.write(notebook, path)
    return path.read_bytes()


def run_and_save(notebook):
    notebook.metadata["language_info"] = {"name": "python", "version": "3.13"}
    for cell in notebook.cells:
        cell.metadata.update(jupyter={"source_hidden": False}, editable=True)
        cell.metadata.setdefault("tags", [])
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
    assert (folder / NAME).read_bytes() == mine
    beside, original = (nbformat.read(path, 4) for path in (folder / BESIDE, source / NAME))
    assert beside.cells[1:] == original.cells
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


def test_a_new_edition_lists_the_corrections_and_not_the_students_edits(folder, source):
    publish(source, "# Title\nA slip.", "doomed", "same")
    update(folder, source)
    change(folder / NAME, lambda notebook: notebook.cells[1].update(source="my answer"))
    publish(source, "# Title\nNo </details> slip.", "same")
    update(folder, source)
    assert notice(folder / BESIDE) == ["Cell 2: No </details> slip.", "Removed: doomed"]
    publish(source, "# Title\nNo slip.", "doomed", "same", "more")
    update(folder, source)
    assert notice(folder / BESIDE) == ["Cell 2: No slip.", "Cell 6: more"]


def test_the_list_of_corrections_is_no_edit_until_the_student_writes_in_it(folder, source):
    change(folder / NAME, add_a_note)
    publish(source, "second")
    update(folder, source)
    saved = change((folder / BESIDE).replace(folder / NAME), run_and_save)
    assert update(folder, source) == Changes() and contents(folder) == {NAME: saved}
    change(folder / NAME, lambda notebook: notebook.cells[0].update(source="Ask about cell 2."))
    assert update(folder, source) == Changes(edited=[NAME])


def test_saved_outputs_outlive_the_record(folder, source):
    saved = change(folder / NAME, run_and_save)
    (folder / RECORD).unlink()
    assert update(folder, source) == Changes() and contents(folder) == {NAME: saved}

    change(folder / NAME, add_a_note)
    publish(source, "second")
    update(folder, source)
    saved = change(folder / BESIDE, run_and_save)
    (folder / RECORD).unlink()
    update(folder, source)
    assert (folder / BESIDE).read_bytes() == saved


@pytest.mark.parametrize("corrections", [[("second",)], [("first", "more")], [("2",), ("3",)]])
@pytest.mark.parametrize("edit", [add_a_note, lambda nb: nb.cells[0].update(source="my words")])
def test_an_old_tab_saved_after_an_update_gets_the_new_edition(folder, source, corrections, edit):
    in_the_tab = (folder / NAME).read_bytes()
    for texts in corrections:
        publish(source, *texts)
        assert update(folder, source).updated == [NAME]
    (folder / NAME).write_bytes(in_the_tab)
    mine = change(folder / NAME, edit)
    assert update(folder, source).new_editions == {NAME: BESIDE}
    assert len(notice(folder / BESIDE)) == 1 and (folder / NAME).read_bytes() == mine
    assert update(folder, source) == Changes(edited=[NAME])


def test_an_edit_to_the_latest_edition_brings_no_new_one(folder, source):
    publish(source, "second")
    update(folder, source)
    change(folder / NAME, add_a_note)
    assert update(folder, source) == Changes(edited=[NAME])


def test_a_renewed_file_keeps_its_permissions(folder, source):
    (folder / NAME).chmod(0o600)
    mode = (folder / NAME).stat().st_mode
    publish(source, "second")
    assert update(folder, source).updated == [NAME] and (folder / NAME).stat().st_mode == mode


def test_a_run_that_is_overtaken_by_another_still_finishes(folder, source, monkeypatch):
    def replace_after_a_second_run(partial, target):
        monkeypatch.undo()
        update(folder, source)
        os.replace(partial, target)  # noqa: PTH105

    publish(source, "second")
    monkeypatch.setattr(os, "replace", replace_after_a_second_run)
    assert not update(folder, source).failed and contents(folder) == contents(source)


def test_runs_at_once_deliver_everything(source, tmp_path):
    for number in range(20):
        (source / f"{number}.csv").write_text(str(number))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(update, [tmp_path / "mine"] * 4, [source] * 4))
    assert contents(tmp_path / "mine") == contents(source)
    assert update(tmp_path / "mine", source) == Changes()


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


def test_a_link_is_left_alone(folder, source, tmp_path, link):
    link(folder / NAME, (folder / NAME).rename(tmp_path / "elsewhere"))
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


def test_a_stored_folder_is_migrated(stored_folder):
    folder, source = stored_folder, installed_lectures()
    for path in folder.glob("0[0-3]*.ipynb"):
        change(path, run_and_save)
    sheet = folder / "exercises" / "lecture_03.py"
    sheet.write_bytes(sheet.read_bytes().replace(b"\n", b"\r\n"))
    as_given = (folder / "02_ridge.ipynb").read_bytes()
    mine = change(folder / "02_ridge.ipynb", add_a_note)

    changes = update(folder, source)
    assert changes.edited == ["02_ridge.ipynb"]
    assert (folder / "02_ridge.ipynb").read_bytes() == mine
    for name, content in contents(source).items():
        arrived = (folder / changes.new_editions.get(name, name)).read_bytes()
        arrived = as_given if arrived == mine else arrived  # no correction came for it
        assert Edition(name, arrived).fingerprint == Edition(name, content).fingerprint
    assert update(folder, source) == Changes(edited=["02_ridge.ipynb"])
