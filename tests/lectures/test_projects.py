"""The projects as students get them, their variants, and the worked solutions."""

import dataclasses
import itertools
import re
from functools import partial

import numpy as np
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
        "final[winner] < final['Gaussian kernel'] < final['Legendre']",
        "final['Legendre'] < final['nearest neighbour'] < final['powers'] - 5",
        "smoothed[4][0] < smoothed[4][1] and round_bumps.mean() < pointed_bumps.mean()",
    ],
    "deblurring": [
        "error(invert(unrounded)) < 1e-3 and exact_inverse_error > 1e5",
        "2.5 < ridge_error(picks['discrepancy']) < 3.5 and error(blurred) > 7",
        "misjudged[0.8] < misjudged[1.2]",
        "round(energy_share, 2) == 0.99",
        "max(ridge_error(best / 3), ridge_error(3 * best)) < 3.7 < ridge_error(best / 10)",
        "error(by_smooth) < error(restored['Cubic interpolation']) < error(by_lasso)",
        "min(on_sparse, key=lambda name: error(on_sparse[name], sparse_scan)) == 'Lasso'",
    ],
    "spectra": [
        "round(promise, 1) == 1.3 and 45 < pilot_samples_error < 60",
        "refitted < 10 < without_offset and strangeness(X, X_pilot) > 10 and still_strange > 1",
        "min(between, key=between.get) == max(apart, key=apart.get) == 'clock'",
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


@pytest.mark.exhaustive
def test_as_given_and_alone_in_a_folder_every_check_is_unanswered(tmp_path):
    # They share a kernel here. nbval gives each a new one, in the course's folder.
    sources, owners = [], []
    for path in PROJECTS:
        code = ["%reset -f", *(cell.source for cell in cells(path, "code"))]
        sources += code
        owners += [path] * len(code)
    outputs = list(zip(owners, run(sources, tmp_path), strict=True))
    for path in PROJECTS:
        shown = "\n".join(seen(output) for owner, output in outputs if owner == path)
        unanswered = ["Unanswered"] * len(questions(path))
        assert verdicts(shown) == verdicts(saved(path)) == unanswered, path.name


@each(PROJECTS)
def test_the_rubric_adds_up_and_counts_the_checks(path):
    *points, total = map(int, re.findall(r"^\| [^|]+ \| \**(\d+)\** \|", prose(path), re.M))
    assert sum(points) == total == 100
    (for_each,) = re.findall(r"\| (\d+) for each of the", prose(path))
    assert points[0] == int(for_each) * len(questions(path)) < 10
    rows = re.findall(r"^\| (?:Code|Part \d|Report) .*", prose(path), re.M)
    assert [sum(map(int, re.findall(r"\((\d+)\)", row))) for row in rows] == points[1:]


@each(SOLUTIONS)
def test_the_saved_solution_passes_every_check_and_has_a_short_report(path):
    assert sorted(re.findall(r"^Right: (\w+)", saved(path), re.M)) == sorted(questions(path))
    assert set(verdicts(saved(path))) == {"Right"}
    _, report = prose(path).split("## Model report")
    assert 200 < len(report.split()) <= 800


@pytest.mark.exhaustive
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


def calibration_by_dual(X, y, lam):
    centred = X - X.mean(axis=0)
    theta = centred.T @ np.linalg.solve(centred @ centred.T + lam * np.eye(len(y)), y - y.mean())
    return y.mean() - X.mean(axis=0) @ theta, theta


def calibration_by_svd(X, y, lam, full_matrices=False):
    U, sigma, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=full_matrices)
    theta = Vt[: len(sigma)].T @ np.diag(sigma / (sigma**2 + lam)) @ U.T @ (y - y.mean())
    return y.mean() - X.mean(axis=0) @ theta, theta


def calibration_by_normal_equations(X, y, lam):
    theta = ridge(X - X.mean(axis=0), y - y.mean(), lam)
    return y.mean() - X.mean(axis=0) @ theta, theta


def deblur_by_svds(A, B, Y, lam):
    (U_A, sigma_A, Vt_A), (U_B, sigma_B, Vt_B) = np.linalg.svd(A), np.linalg.svd(B)
    sigma = np.outer(sigma_A, sigma_B)
    return Vt_A.T @ (sigma / (sigma**2 + lam) * (U_A.T @ Y @ U_B)) @ Vt_B


def deblur_by_kron(A, B, Y, lam):
    return ridge(np.kron(A, B), Y.ravel(), lam).reshape(Y.shape)


@pytest.mark.parametrize(
    ("project", "name", "allowed", "forbidden"),
    [
        (
            "spectra",
            "wide_ridge_calibration",
            [calibration_by_dual, calibration_by_svd],
            [calibration_by_normal_equations, partial(calibration_by_svd, full_matrices=True)],
        ),
        ("deblurring", "separable_deblur", [deblur_by_svds], [deblur_by_kron]),
    ],
)
def test_a_forbidden_matrix_is_refused_though_the_numbers_are_right(
    project, name, allowed, forbidden
):
    milestone = questions(COURSE / f"projects/{project}.ipynb")[name]
    for answer in allowed:
        assert milestone.verdict(answer).startswith("Right")
    for answer in forbidden:
        verdict = milestone.verdict(answer)
        assert verdict.startswith(f"Wrong: {name} gives the right numbers")
        assert verdict.endswith(milestone.advice)


def weak_report():
    """Its three sections: the report, the marks and the code."""
    text = (COURSE / "solutions/weak_report.md").read_text(encoding="utf-8")
    return re.split(r"^## .*", text, flags=re.M)[1:]


def test_the_weak_report_is_marked_on_every_item_of_its_rubric():
    rubric = prose(COURSE / "projects/spectra.ipynb").split("## Rubric")[1]
    items = re.findall(r"(?:\| |; )([^|;]+) \((\d+)\)", rubric)
    _, marks, _ = weak_report()
    rows = re.findall(r"^\| (?:\*\*[^*]+:\*\* )?(.+?) \| \**(\d+) / (\d+)", marks, re.M)
    *lines, (_, total, _) = rows
    assert [(item.lower(), most) for item, _, most in lines[1:]] == [
        (item.lower(), most) for item, most in items
    ]
    assert all(2 * int(given) / int(most) in (0, 1, 2) for _, given, most in lines)
    assert sum(int(given) for _, given, _ in lines) == int(total)


def test_the_weak_reports_numbers_are_what_its_code_gives(capsys):
    report, marks, code = weak_report()
    exec(code.strip().removeprefix("```python").removesuffix("```"), hand_in := {})
    printed = " ".join(re.findall(r": (.*)", capsys.readouterr().out)).replace("-", "").split()
    quoted = re.findall(r"\d+(?:\.\d+)?", report)
    assert {number for number in quoted if "." in number} <= set(printed) <= set(quoted)
    for name, milestone in questions(COURSE / "projects/spectra.ipynb").items():
        assert isinstance(milestone, Finding) or milestone.verdict(hand_in[name])[:5] == "Right"

    X, y, pilot = hand_in["X_run"], hand_in["y_run"], hand_in["pilot"]
    third = 3 * np.arange(34) // 34
    fitted_to = [pilot & (third != k) for k in third]
    apart = [hand_in["predict"](X[rows], y[rows], X[i]) for i, rows in enumerate(fitted_to)]
    hours = hand_in["assays"]["hours"].to_numpy()
    for readings in np.array(apart), np.interp(hours, hours[pilot], y[pilot]):
        assert f"{hand_in['error'](y[~pilot], readings[~pilot]):.1f} g/L" in marks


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
