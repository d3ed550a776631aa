"""The command's files, read back with parsers that did not write them, and its refusals."""

import base64
import io
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote
from xml.dom import minidom

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from tools.papers import bank
from tools.papers.__main__ import main
from tools.questions import questions_in
from tools.refresh import COURSE, LECTURES, ROOT

AWKWARD = r"""a < b & c ]]> <b>bold</b> <!-- note --> costs $5 or $6, "q" \num{3} 100%"""
HEADER = "from tools.papers.problem import Variant, pick, problem\n"
AWKWARD_PROBLEM = f"""{HEADER}
@problem(minutes=3)
def awkward(rng):
    "A/B <i> & $"
    def picture(ax):
        {AWKWARD!r}
    n = pick(rng, 2, 99)
    text = {AWKWARD!r} + rf" Is $x<{{n}}$ or \\$7 and\\$8?" + "\\n1. GROUP\\n\\n$$a>b$$"
    return Variant(text, n, {AWKWARD!r}, {{{AWKWARD!r}: -n}}, picture=picture)
"""


@pytest.fixture(scope="module")
def write(require):
    """Run the command, and return its folder."""

    def write(folder, arguments, *more):
        needed = ["text2qti", "mdit_py_plugins", "pypdf", "sphinx-mathjax-offline"]
        require(all(map(find_spec, needed)), "needs `uv sync --group bank --group site`")
        require("pdf" not in arguments or shutil.which("chromium"), "needs chromium")
        main([str(folder), "--seed", "3", *arguments.split(), *more])
        return folder

    return write


@pytest.fixture
def run(tmp_path, write):
    return lambda *arguments, name="out": write(tmp_path / name, *arguments)


@pytest.fixture(
    scope="module",
    params=[[4], pytest.param(bank.lectures(), marks=pytest.mark.exhaustive)],
    ids=len,
)
def lectures(request):
    return request.param


@pytest.fixture(scope="module")
def folder(lectures, write, tmp_path_factory):
    """One run of the command, for the tests that only read its files."""
    arguments = "--variants 3 --formats moodle canvas --lectures"
    return write(tmp_path_factory.mktemp("papers") / "out", arguments, *map(str, lectures))


@pytest.fixture
def own_bank(tmp_path_factory, monkeypatch):
    """Replace the bank by one file for lecture 01."""

    def own_bank(source):
        monkeypatch.setattr(bank, "BANK", tmp_path_factory.mktemp("bank"))
        (bank.BANK / "lecture_01.py").write_text(source, encoding="utf-8")

    return own_bank


def within(node, tag, **attributes):
    found = node.getElementsByTagName(tag)
    return [each for each in found if all(each.getAttribute(k) == v for k, v in attributes.items())]


def text_of(node, *tags):
    for tag in tags:
        node = within(node, tag)[0]
    return "".join(child.data for child in node.childNodes)


def html_of(node, *tags):
    return BeautifulSoup(text_of(node, *tags), "html.parser")


def moodle(path):
    return minidom.parseString(path.read_bytes())


def canvas(path):
    """Return the quiz and the zip, once every XML file parses and every listed file is there."""
    package = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
    names = package.namelist()
    parsed = [minidom.parseString(package.read(name)) for name in names if name.endswith(".xml")]
    manifest = minidom.parseString(package.read("imsmanifest.xml"))
    assert {unquote(file.getAttribute("href")) for file in within(manifest, "file")} <= set(names)
    (quiz,) = (each for each in parsed if each.documentElement.tagName == "questestinterop")
    return quiz, package


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def drawn_for(lectures, count):
    return [bank.draw(n, each, count, 3) for n in lectures for each in bank.problems_of(n)]


def test_moodle_marks_each_variant_and_knows_its_mistakes(folder, lectures):
    questions = iter(within(moodle(folder / "homework-moodle.xml"), "question"))
    for drawn in drawn_for(lectures, 3):
        assert text_of(next(questions), "category", "text").endswith(f"/{drawn.title}")
        for variant in drawn.variants:
            question = next(questions)
            ranges = [
                (float(text_of(answer, "text")), float(text_of(answer, "tolerance")), answer)
                for answer in within(question, "answer")
            ]
            for index, value in enumerate([variant.answer, *variant.mistakes.values()]):
                typed = value + 0.9 * variant.margin(value)
                (met,) = (a for centre, margin, a in ranges if abs(typed - centre) <= margin)
                assert met is ranges[index][2]
                assert met.getAttribute("fraction") == ("0" if index else "100")
            assert ranges[0][1] == pytest.approx(variant.margin(variant.answer))
            images = html_of(question, "questiontext", "text").find_all("img")
            assert len(images) == bool(variant.picture)
            for image in images:
                (file,) = within(question, "file", name=image["src"].split("@@PLUGINFILE@@/")[1])
                Image.open(io.BytesIO(base64.b64decode(text_of(file)))).verify()
    assert next(questions, None) is None


def test_canvas_draws_one_variant_of_each_problem(folder, lectures):
    quiz, package = canvas(folder / "homework-canvas.zip")
    for group, drawn in zip(within(quiz, "section")[1:], drawn_for(lectures, 3), strict=True):
        assert text_of(group, "selection_number") == "1"
        for index, item in enumerate(within(group, "item")):
            variant = drawn.variants[index]
            margin = variant.margin(variant.answer)
            bounds = [float(text_of(item, tag)) for tag in ("vargte", "varlte")]
            assert bounds == pytest.approx([variant.answer + s * margin for s in (-1, 1)], abs=1e-4)
            (wrong,) = within(item, "itemfeedback", ident="general_incorrect_fb")
            assert html_of(wrong, "mattext").text.count("If you got") == len(variant.mistakes)
            images = html_of(item, "presentation", "mattext").select("img:not(.equation_image)")
            stored = [package.read(unquote(i["src"]).split("FILEBASE$/")[1]) for i in images]
            assert stored == ([drawn.pictures[index]] if variant.picture else [])
        assert index == 2


def test_the_quizzes_are_the_lectures_questions(folder, lectures):
    asked = [question for n in lectures for question in questions_in(LECTURES[n])]
    in_moodle = within(moodle(folder / "quiz-moodle.xml"), "question", type="multichoice")
    in_canvas = within(canvas(folder / "quiz-canvas.zip")[0], "item")
    assert len(asked) >= 4 * len(lectures)
    for question, element, item in zip(asked, in_moodle, in_canvas, strict=True):
        right = [option.right for option in question.options]
        answers = within(element, "answer")
        assert [answer.getAttribute("fraction") == "100" for answer in answers] == right
        assert [html_of(a, "feedback", "text").text.startswith("Yes.") for a in answers] == right
        (scoring,) = (each for each in within(item, "respcondition") if within(each, "setvar"))
        labels = [label.getAttribute("ident") for label in within(item, "response_label")]
        assert [label == text_of(scoring, "varequal") for label in labels] == right
        replies = [within(item, "itemfeedback", ident=f"{label}_fb")[0] for label in labels]
        assert [html_of(reply, "mattext").text.startswith("Yes.") for reply in replies] == right


def test_no_markup_is_left_raw(folder):
    for name in ("homework", "quiz"):
        for node in within(canvas(folder / f"{name}-canvas.zip")[0], "mattext"):
            html = html_of(node)
            for code in html.find_all("code"):
                code.decompose()
            assert not re.search(r"[$\\|`]|\*\*|&\w+;|</?\w+>|np\.", html.text), html.text


def test_an_authors_text_stays_text(run, own_bank):
    own_bank(AWKWARD_PROBLEM)
    folder = run("--lectures 1 --variants 1 --formats moodle canvas --title", AWKWARD)
    category, question = within(moodle(folder / "homework-moodle.xml"), "question")
    quiz, _ = canvas(folder / "homework-canvas.zip")
    assert text_of(category, "text").endswith("100%/01 A//B <i> & $")
    assert within(quiz, "assessment")[0].getAttribute("title") == AWKWARD
    in_moodle = [html_of(node) for node in within(question, "text") if "bold" in text_of(node)]
    in_canvas = [html_of(node) for node in within(quiz, "mattext")]
    for pieces in (in_moodle, in_canvas):
        assert [AWKWARD in html.text for html in pieces] == [True] * 3
        assert "or $7 and$8? 1. GROUP" in pieces[0].text
        assert pieces[0].find_all("img")[-1]["alt"] == AWKWARD
    assert re.search(r"\\\(x<\d+\\\).*\\\(\\displaystyle a>b\\\)", in_moodle[0].text, re.S)
    formulas = [image["data-equation-content"] for image in in_canvas[0].select(".equation_image")]
    assert re.fullmatch(r"x<\d+ \\displaystyle a>b", " ".join(formulas))


def test_the_files_depend_on_the_seed_and_not_on_the_clock(run, monkeypatch):
    arguments = "--lectures 18 --variants 1 --formats moodle canvas"
    first = contents(run(arguments))
    monkeypatch.setattr("time.time", lambda: 2.2e9)
    assert contents(run(arguments, name="again")) == first
    other = contents(run(arguments, "--seed", "4", name="other"))
    assert {path.name[:4] for path in first if first[path] != other[path]} == {"home"}


@pytest.mark.exhaustive
def test_papers_hold_every_problem_and_only_keys_hold_answers(run, tmp_path):
    arguments = "--lectures 1-19 --variants 2 --formats pdf"
    folder = run(arguments)
    from pypdf import PdfReader

    for number in (1, 2):
        paper, key = (
            "".join(page.extract_text() for page in PdfReader(folder / name).pages)
            for name in (f"papers/paper-0{number}.pdf", f"keys/key-0{number}.pdf")
        )
        count = sum(len(bank.problems_of(lecture)) for lecture in bank.lectures())
        assert paper.count("Answer:") == key.count("Answer:") == count
        assert "\\" not in paper + key
        assert all(secret in key and secret not in paper for secret in ("If you got", "Seed"))
    command = [sys.executable, "-m", "tools.papers", tmp_path / "again", "--seed", "3"]
    subprocess.run([*command, *arguments.split()], cwd=ROOT, check=True)
    assert contents(tmp_path / "again") == contents(folder)


@pytest.mark.exhaustive
def test_a_paper_keeps_text_as_text_and_refuses_a_broken_formula(run, own_bank, capsys, tmp_path):
    own_bank(AWKWARD_PROBLEM)
    folder = run("--lectures 1 --variants 1 --formats pdf")
    from pypdf import PdfReader

    assert AWKWARD in PdfReader(folder / "papers/paper-01.pdf").pages[0].extract_text()
    own_bank(AWKWARD_PROBLEM.replace("a>b", r"\\thetta"))
    with pytest.raises(SystemExit):
        run("--lectures 1 --formats moodle pdf", name="broken")
    assert r"01 A/B <i> & $: Undefined control sequence \thetta" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [folder]


def test_the_manuals_example_works_and_a_seed_can_choose_problems(run, own_bank):
    chosen = moodle(run("--lectures 1 --per-lecture 2 --formats moodle") / "homework-moodle.xml")
    assert len(within(chosen, "category")) == 2
    manual = (ROOT / "docs" / "marked-work.md").read_text(encoding="utf-8")
    own_bank(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    folder = run("--lectures 1 --variants 50 --formats moodle", name="example")
    assert len(within(moodle(folder / "homework-moodle.xml"), "question", type="numerical")) == 50


def refusal(folder, arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        main([str(folder), "--seed", "1", "--lectures", "1", *arguments.split()])
    assert stop.value.code
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *((f"--lectures 2 {n}", f"Unknown lecture '{n}'") for n in ["0", "99", "5-3", "1-99", "x"]),
        *((f"--variants {n}", "from 1 to 50") for n in [0, -1, 51, 10**9]),
        ("--variants 2.5", "invalid int"),
        ("--seed -1", "0 or more"),
        ("--per-lecture 0", "1 or more"),
        ("--per-lecture 99", "Lower --per-lecture"),
        ("--title a\x01", "printable"),
    ],
)
def test_a_bad_request_is_refused(arguments, message, tmp_path, capsys):
    assert message in refusal(tmp_path / "out", arguments, capsys)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("(", "SyntaxError"),
        ("None", "gave no variant 1"),
        ("Variant('t', 1.0, 'w', {'m': 1.05})", "gave no variant 1"),
        ("Variant('t', 1.0, 'w', {'m': 2, 'n': 2.1})", "gave no variant 1"),
        ("Variant('t', 1.0, 'w', {'m': 2})", "gave no variant 2"),
        ("Variant('t', float('nan'), 'w', {'m': 2})", "must be finite"),
        ("Variant('t', 1.0, 'w', {})", "at least one mistake"),
        ("Variant('t', 1.0, 'w', {'m': 2}, tolerance=5)", "tolerance"),
        ("Variant('t', 1.0, 'w', {'m': 2}, picture=lambda ax: None)", "docstring"),
    ],
)
def test_a_broken_problem_is_named(result, message, own_bank, tmp_path, capsys):
    own_bank(f"{HEADER}@problem(minutes=3)\ndef faulty(rng):\n    return {result}\n")
    said = refusal(tmp_path / "out", "", capsys)
    assert message in said and re.search("faulty in lecture 01|lecture_01.py", said)
    assert not list(tmp_path.iterdir())


def test_nothing_is_overwritten_or_left_where_students_would_get_it(tmp_path, capsys, monkeypatch):
    (tmp_path / "mine.txt").write_text("mine")
    for taken in (tmp_path, tmp_path / "mine.txt"):
        assert "exists already" in refusal(taken, "", capsys)
    monkeypatch.setattr("tools.papers.__main__.COURSE", tmp_path.resolve() / COURSE.name)
    assert "Students get" in refusal(tmp_path / COURSE.name / "exam", "", capsys)
    assert contents(tmp_path) == {Path("mine.txt"): b"mine"}


def test_a_full_disk_leaves_nothing_behind(run, tmp_path, monkeypatch, capsys):
    write = Path.write_bytes

    def fill_up(path, content):
        write(path, content[:10])
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(SystemExit):
        run("--lectures 18 --variants 1 --formats moodle")
    assert "No space left" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
