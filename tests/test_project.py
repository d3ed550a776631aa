"""The project's own promises: one list of dependencies, layers, docstrings and working docs."""

import ast
import re
import subprocess
import sys
import tomllib

import pytest
import yaml

import lecturelib
from tools.refresh import NOTEBOOKS, ROOT, refresh

SOURCES = sorted((ROOT / "lecturelib").rglob("*.py"))
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BASE = {"inputs", "results", "centring", "threads", "factorise", "features", "scores", "progress"}
CLASSROOM = {"classroom", "datasets", "estimators"}


def test_environment_yml_lists_what_pyproject_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    listed = {line.replace("matplotlib-base", "matplotlib") for line in conda + pip["pip"]}
    python = "python" + project["project"]["requires-python"]
    wanted = {*project["project"]["dependencies"], *project["dependency-groups"]["dev"]}
    assert listed == wanted | {python, "pip", "-e ."}


def test_importing_the_package_loads_no_classroom_library():
    code = "import sys, lecturelib; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "pandas", "sklearn", "ipywidgets", "IPython", "tqdm"} & set(loaded)


@pytest.mark.parametrize(
    "path",
    [path for path in SOURCES if path.parent.name == "lecturelib"],
    ids=lambda path: path.stem,
)
def test_imports_point_down_the_layers(path):
    def layer(module):
        return 0 if module in BASE else 2 if module in CLASSROOM else 1

    used = re.findall(r"^\s*from lecturelib(?:\.| import )(\w+)", path.read_text("utf-8"), re.M)
    assert [module for module in used if layer(module) > layer(path.stem)] == []


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_every_public_name_has_a_docstring(path):
    def undocumented(parent):
        for node in parent.body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_"):
                yield from [] if ast.get_docstring(node) else [node.name]
                yield from undocumented(node) if isinstance(node, ast.ClassDef) else []

    assert list(undocumented(ast.parse(path.read_text(encoding="utf-8")))) == []


def test_the_api_page_names_every_export():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in lecturelib.__all__ if not re.search(rf"\b{name}\b", page)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_links_in_the_docs_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_refreshing_a_notebook_twice_changes_nothing(tmp_path):
    copy = tmp_path / NOTEBOOKS[0].name
    copy.write_bytes(NOTEBOOKS[0].read_bytes())
    refresh(copy)
    once = copy.read_bytes()
    refresh(copy)
    assert copy.read_bytes() == once
