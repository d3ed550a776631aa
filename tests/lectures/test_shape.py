"""How a lecture is built: pictures first, a short main line, and names that keep their meaning."""

import ast
import dis
import re
from collections import defaultdict
from itertools import dropwhile
from types import CodeType

from tests.lectures.course import cells, each, slide_type, stubs, tags
from tools.refresh import LECTURES, PROJECTS


def sittings(path):
    """For each sitting, and each of its slides before the exercises, whether it shows a picture."""
    found = [[]]
    for cell in cells(path):
        if cell.source.startswith("## Exercises"):
            break
        if "second-sitting" in tags(cell):
            found.append([])
        if slide_type(cell) == "slide":
            found[-1].append(False)
        if slide_type(cell) != "skip":
            found[-1][-1] |= any("image/png" in o.get("data", {}) for o in cell.get("outputs", []))
    return found


@each(LECTURES[1:])
def test_pictures_lead_a_short_main_line(path):
    assert len(sittings(path)) == (2 if path.name.startswith("14") else 1)
    assert sum(map(sum, sittings(path))) >= 8
    for slides in sittings(path):
        assert len(slides) <= 36
        assert any(slides[:2])
        assert all(any(slides[start : start + 6]) for start in range(len(slides) - 5))


@each(LECTURES[1:])
def test_goals_come_first_and_then_summary_exercises_appendices_and_sources(path):
    assert "goals" in [cell.id for cell in cells(path)[:3]]
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    parts = re.findall(r"^(?:## |### (?=Investigation))(\w+)", prose, re.M)
    end = parts[parts.index("Summary") :]
    assert end[:3] == ["Summary", "Exercises", "Investigation"]
    assert set(end[3:-1]) <= {"Appendix"}
    assert end[-1] == "Sources"
    assert len(stubs(path)) >= 3
    assert prose.count("<details>") >= 3  # two pencil solutions, and the model answer


@each(LECTURES[1:])
def test_an_exercise_asks_for_a_diagnosis(path):
    exercises = dropwhile(lambda cell: not cell.source.startswith("## Exercises"), cells(path))
    assert any("diagnosis" in tags(cell) for cell in exercises)


@each(LECTURES[1:])
def test_slides_use_only_types_that_the_deck_plays_and_skip_the_imports(path):
    kinds = {cell.id: slide_type(cell) for cell in cells(path)}
    assert set(kinds.values()) <= {"slide", "fragment", "skip", None}
    assert kinds["imports"] == "skip"


@each(LECTURES + PROJECTS)
def test_every_figure_has_a_text_alternative_and_every_assert_a_message(path):
    for cell in cells(path, "code"):
        if any("image/png" in output.get("data", {}) for output in cell.outputs):
            assert re.search(r"show_figure\(|@explore\(|\.show_at\(", cell.source), cell.id
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.FunctionDef) and "@explore(" in ast.unparse(node):
                assert len(ast.get_docstring(node) or "") >= 30, cell.id
            assert not isinstance(node, ast.Assert) or node.msg, cell.id


def test_at_least_eight_figures_have_a_point_to_drag():
    code = [cell.source for path in LECTURES[1:13] for cell in cells(path, "code")]
    assert sum("drag(" in source for source in code) >= 8


def globals_read_inside(code):
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (i.argval for i in dis.get_instructions(inner) if i.opname == "LOAD_GLOBAL")
            yield from globals_read_inside(inner)


@each(LECTURES + PROJECTS)
def test_a_name_that_another_cell_reads_is_bound_in_one_cell(path):
    bound_in, borrowed = defaultdict(list), set()
    for cell in cells(path, "code"):
        code, own = compile(cell.source, cell.id, "exec"), set()
        for step in dis.get_instructions(code):
            if step.opname == "STORE_NAME":
                own.add(step.argval)
            elif step.opname == "LOAD_NAME" and step.argval not in own:
                borrowed.add(step.argval)
        borrowed |= set(globals_read_inside(code)) - own
        for name in own:
            bound_in[name].append(cell.id)
    assert {name: bound_in[name] for name in borrowed if len(bound_in[name]) > 1} == {}
