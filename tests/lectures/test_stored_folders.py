"""A folder from each release, brought up to date after its student has worked in it."""

import pickle
import runpy

import nbformat
import pytest

from lecturelib.classroom.command.update import update
from lecturelib.classroom.exercises import Exercise, Finding
from lecturelib.classroom.exercises.sheets import find, solution
from tests.conftest import FORMAT_1_COMMIT, FORMAT_2_COMMIT
from tests.lectures.course import cells, move_every_slider, run, seen
from tools.refresh import COURSE

# What students have typed into their notebooks, whatever becomes of the library or its data.
NUMBERS = {
    "sex_effect": -22.86,
    "jitter_lam": 5.0,
    "trail_error": 2.963,
    "noisy_score": -213.9,
    "pressure_coefficient": 0.3,
    "bill_slope": 0.1999,
    "best_concavity_r2": 0.9031,
    "gene_recipe_r2": -0.4033,
    "drift_error_ratio": 4.259,
    "ragged_odds_ratio": 0.3542,
    "cancers_missed": 13.92,
    "hidden_bond": 1.948,
    "count_rate": 99.98,
    "score_from_squares": 0.8166,
    "retest_gain": 0.5036,
    "swing_growth": 1.012,
    "exact_inverse_error": 1.646e7,
    "ridge_deblur_error": 6.331,
    "lam_for_black_picture": 2488,
    "held_out_standards_error": 1.135,
    "pilot_samples_error": 52.18,
    "filtered_standards_error": 1.727,
    "runge_least_mse": 0.009875,
    "runge_descent_mse": 0.01536,
    "franke_cv_mse": 0.01267,
    "terrain_cv_rmse": 101.9,
    "height_at_centre": 679.4,
}
NOTEBOOKS = [
    *((FORMAT_1_COMMIT, f"{number:02}") for number in range(13)),
    *((FORMAT_2_COMMIT, f"{number:02}") for number in range(17)),
    *((FORMAT_2_COMMIT, name) for name in ("deblurring", "spectra", "terrain")),
]


def released(sheets):
    return {
        name: value
        for sheet in sheets
        for name, value in runpy.run_path(str(sheet)).items()
        if isinstance(value, Exercise | Finding)
    }


def right_answer(question):
    if isinstance(question, Exercise):
        return f"{solution(question)}\ncheck({question.name})"
    given = f"__import__('pickle').loads({pickle.dumps(question.cases[0])!r})"
    return f"check.number({question.name!r}, {NUMBERS[question.name]}, *{given})"


def test_every_released_answer_is_still_right(stored_folder, monkeypatch):
    questions = released(stored_folder.glob("exercises/*.py"))
    update(stored_folder, COURSE)
    monkeypatch.chdir(stored_folder)
    verdicts = {}
    for name, old in questions.items():
        answer = [old.answer] if isinstance(old, Exercise) else [NUMBERS[name], *old.cases[0]]
        today = find(name)
        verdicts[name] = today.verdict(*answer) if type(today) is type(old) else "Not found"
    assert len(verdicts) > 40
    assert {name: text for name, text in verdicts.items() if not text.startswith("Right")} == {}


@pytest.mark.exhaustive
@pytest.mark.parametrize(("stored_folder", "name"), NOTEBOOKS, indirect=["stored_folder"])
def test_an_edited_notebook_still_runs_and_is_still_marked(stored_folder, name):
    (path,) = stored_folder.rglob(f"{name}*.ipynb")
    questions = released(stored_folder.glob(f"exercises/*_{name}.py"))
    answers = list(map(right_answer, questions.values()))
    notebook = nbformat.read(path, as_version=4)
    notebook.cells += map(nbformat.v4.new_code_cell, answers)
    nbformat.write(notebook, path)
    edited = path.read_bytes()

    assert update(stored_folder, COURSE).edited == [path.relative_to(stored_folder).as_posix()]
    assert path.read_bytes() == edited
    sliders = move_every_slider(COURSE / path.name) if name.isdigit() else ""
    *outputs, _ = run([*(cell.source for cell in cells(path, "code")), sliders], path.parent)
    verdicts = [seen(output) for output in outputs[-len(answers) :]]
    assert answers and [verdict for verdict in verdicts if not verdict.startswith("Right")] == []
