"""The projects as students get them, their variants, and the worked solutions."""

import dataclasses
import itertools
import re

import pytest

from lecturelib.classroom.exercises import Finding
from lecturelib.textbook import ridge
from tests.lectures.course import cells, each, questions, run, seen
from tools.refresh import COURSE, PROJECTS, SOLUTIONS

STUDENTS = [
    *["your name", "example", "Ada Lovelace", "Emmy Noether", "Carl Friedrich Gauß", "吴健雄"],
    *["Sofya Kovalevskaya", "Srinivasa Ramanujan", "Émilie du Châtelet", 12345, 12346, "s2027001"],
]

# What each model report says of every variant, in the names of its solution.
FINDINGS = {
    "terrain": [
        "above['Nesterov, tuned'] < 0.05 < above['Nesterov, β = 0.9'] < above['descent']",
        "winner == 'exponential kernel' and 54 < final[winner] < 63",
        "final[winner] < final['Gaussian kernel'] < final['nearest neighbour']",
        "final['nearest neighbour'] + 5 < final['polynomial']",
        "smoothed[4][0] < smoothed[4][1]",
    ],
    "deblurring": [
        "error(invert(unrounded)) < 1e-3 and exact_inverse_error > 1e5",
        "2.5 < ridge_error(picks['discrepancy']) < 3.5 and error(blurred) > 7",
        "misjudged[0.8] < misjudged[1.2]",
        "round(energy_share, 2) == 0.99",
        "error(restored['Smooth ridge']) < error(restored['Interpolation']) < error(by_lasso)",
        "error(on_sparse['Lasso'], sparse_scan) < error(on_sparse['Interpolation'], sparse_scan)",
    ],
    "spectra": [
        "round(promise, 1) == 1.3 and 45 < pilot_samples_error < 60",
        "without_offset < 0.7 * pilot_samples_error and least > 5 * usual",
        "on_pilot['slope, m = 7'] < 9 and final < 9",
    ],
}


def verdicts(outputs):
    return re.findall(r"^(Right|Wrong|Unanswered|No such|Not checked)\b", outputs, re.M)


def saved(path):
    return "\n".join(seen(cell.outputs) for cell in cells(path, "code"))


def prose(path):
    return "\n".join(cell.source for cell in cells(path, "markdown"))


def test_every_project_has_a_solution():
    assert [path.stem for path in PROJECTS] == [path.stem for path in SOLUTIONS] == sorted(FINDINGS)


@each(PROJECTS)
def test_as_given_and_alone_in_a_folder_every_check_is_unanswered(path, tmp_path):
    outputs = run([cell.source for cell in cells(path, "code")], tmp_path)
    unanswered = ["Unanswered"] * len(questions(path))
    assert verdicts("\n".join(map(seen, outputs))) == verdicts(saved(path)) == unanswered


@each(PROJECTS)
def test_the_rubric_adds_up_and_counts_the_checks(path):
    *points, total = map(int, re.findall(r"^\| [^|]+ \| \**(\d+)\** \|", prose(path), re.M))
    assert sum(points) == total == 100
    (for_each,) = re.findall(r"\| (\d+) for each of the", prose(path))
    assert points[0] == int(for_each) * len(questions(path))
    rows = re.findall(r"^\| (?:Part \d|Report) .*", prose(path), re.M)
    assert [sum(map(int, re.findall(r"\((\d+)\)", row))) for row in rows] == points[1:]


@each(SOLUTIONS)
def test_the_saved_solution_passes_every_check_and_has_a_short_report(path):
    assert sorted(re.findall(r"^Right: (\w+)", saved(path), re.M)) == sorted(questions(path))
    assert set(verdicts(saved(path))) == {"Right"}
    _, report = prose(path).split("## Model report")
    assert 200 < len(report.split()) <= 800


@each(PROJECTS)
def test_one_students_numbers_are_wrong_for_every_other(path):
    findings = {name: q for name, q in questions(path).items() if isinstance(q, Finding)}
    assert len(findings) >= 3
    for name, finding in findings.items():
        numbers = [finding(student) for student in STUDENTS]
        pairs = itertools.permutations(numbers, 2)
        assert [pair for pair in pairs if finding.tolerance.agree(*pair)] == [], name
        assert finding.verdict(numbers[2], " ADA  LOVELACE").startswith("Right")


@each(PROJECTS)
def test_a_number_typed_as_printed_is_right_and_its_neighbours_are_wrong(path):
    for finding in questions(path).values():
        if isinstance(finding, Finding):
            number = finding("Emmy Noether")
            once = dataclasses.replace(finding, answer=lambda number=number: number, mistakes={})
            for figures in range(3, 8):
                assert once.verdict(float(f"{number:.{figures}g}")).startswith("Right")
            digits, exponent = f"{number:.2e}".split("e")
            for step in -0.01, 0.01:
                neighbour = float(f"{float(digits) + step:.2f}e{exponent}")
                assert once.verdict(neighbour).startswith("Wrong")


def test_ridge_by_the_normal_equations_fails_as_the_terrain_project_says():
    own_ridge = questions(COURSE / "projects/terrain.ipynb")["own_ridge"]

    def by_normal_equations(X, y, X_new, lam):
        mean = X.mean(axis=0)
        return y.mean() + (X_new - mean) @ ridge(X - mean, y - y.mean(), lam)

    assert own_ridge.verdict(by_normal_equations).startswith("Wrong")
    *easy, _ = own_ridge.cases
    assert all(own_ridge.tolerance.agree(by_normal_equations(*c), own_ridge(*c)) for c in easy)


@pytest.mark.exhaustive
@each(SOLUTIONS)
def test_the_solution_and_its_findings_hold_under_another_name(path, tmp_path):
    sources = {cell.id: cell.source for cell in cells(path, "code")}
    assert sources["student"] == 'student = "example"'
    sources["student"] = "student = 12345"
    claims = FINDINGS[path.stem]
    outputs = run([*sources.values(), *(f"print({claim})" for claim in claims)], tmp_path)
    shown = list(map(seen, outputs))
    assert verdicts("\n".join(shown)) == ["Right"] * len(questions(path))
    assert dict(zip(claims, shown[len(sources) :], strict=True)) == dict.fromkeys(claims, "True\n")
