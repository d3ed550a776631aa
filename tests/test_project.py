"""The project's own promises: one list of dependencies, layers, docstrings and working docs."""

import ast
import inspect
import re
import subprocess
import sys
import tomllib
from importlib.util import resolve_name
from operator import attrgetter
from types import SimpleNamespace

import pytest
import yaml

import lecturelib
from lecturelib import datasets, estimators
from lecturelib.assessment.bootstrap import Bootstrap
from lecturelib.base.fits import Path
from lecturelib.models.logistic import LogisticFit
from lecturelib.models.ols import OLSFit
from tools.refresh import LECTURES, ROOT, refresh

SOURCES = sorted((ROOT / "lecturelib").rglob("*.py"))
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
API = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
# A part may import from its own layer and from those before it. `textbook` stands apart.
LAYERS = [
    {"base"},
    {"numerics"},
    {"models", "features"},
    {"assessment", "ising"},
    {"classroom", "datasets", "estimators"},
]


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def forbidden_imports(module, source):
    """Return the parts of the package that this module imports and should not."""
    part, names = module.split(".")[1], set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            names |= {f"{base}.{alias.name}" for alias in node.names}
    used = {
        f"{name}.__init__".split(".")[1] for name in names if name.split(".")[0] == "lecturelib"
    }
    if part == "textbook":
        return used - {"textbook"}
    (layer,) = (i for i, parts in enumerate(LAYERS) if part in parts)
    allowed = set().union(*LAYERS[: layer + 1])
    return used - allowed - ({"textbook"} if layer == len(LAYERS) - 1 else set())


def test_environment_yml_lists_what_pyproject_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    listed = {line.replace("matplotlib-base", "matplotlib") for line in conda + pip["pip"]}
    python = "python" + project["project"]["requires-python"]
    wanted = {*project["project"]["dependencies"], *project["dependency-groups"]["dev"]}
    assert listed == wanted | {python, "pip", "-e ."}


def test_importing_the_package_loads_no_slow_library():
    code = "import sys, lecturelib; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    classroom = {"matplotlib", "pandas", "sklearn", "ipywidgets", "IPython"}
    assert not {*classroom, "tqdm", "narwhals", "scipy.stats"} & set(loaded)


@pytest.mark.parametrize(
    "path",
    [path for path in SOURCES if module_name(path) != "lecturelib.__init__"],
    ids=module_name,
)
def test_imports_point_down_the_layers(path):
    assert forbidden_imports(module_name(path), path.read_text(encoding="utf-8")) == set()


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("numerics.newton", "from lecturelib.models.ols import fit_ols"),
        ("numerics.newton", "def f():\n    from ..models import ols"),
        ("models.ols", "import lecturelib.textbook"),
        ("models.ols", "from lecturelib import ising"),
        ("base.__init__", "import lecturelib as ll"),
        ("textbook.lasso", "from lecturelib.base.types import Array"),
    ],
)
def test_the_import_rule_catches_a_breach(module, source):
    assert forbidden_imports(f"lecturelib.{module}", source)


def test_what_students_read_stays_short():
    reading = [path for path in SOURCES if path.parent.name in ("textbook", "models", "assessment")]
    assert [path for path in reading if path.read_text(encoding="utf-8").count("\n") > 150] == []


@pytest.mark.parametrize("path", SOURCES, ids=module_name)
def test_every_public_name_has_a_docstring(path):
    def undocumented(parent):
        for node in parent.body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_"):
                yield from [] if ast.get_docstring(node) else [node.name]
                yield from undocumented(node) if isinstance(node, ast.ClassDef) else []

    assert list(undocumented(ast.parse(path.read_text(encoding="utf-8")))) == []


@pytest.mark.parametrize("module", [lecturelib, lecturelib.ising, lecturelib.textbook, datasets])
def test_the_api_page_names_every_export(module):
    assert [name for name in module.__all__ if not re.search(rf"[`.]{name}[`(.]", API)] == []


def test_the_api_page_shows_the_real_signatures():
    """A call in the first column of a table is a signature."""
    records = {"fit": OLSFit, "classifier": LogisticFit, "path": Path, "refits": Bootstrap}
    names = SimpleNamespace(**vars(lecturelib) | records | {"estimators": estimators})
    first_cells = "".join(re.findall(r"^\|([^|]*)", API, re.M))
    shown, real = dict(re.findall(r"`([\w.]+)(\(.*?\))`", first_cells)), {}
    for name in shown:
        parameters = inspect.signature(attrgetter(name)(names)).parameters.values()
        bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
        text = str(inspect.Signature(bare)).replace("'", '"')
        real[name] = re.sub(r"<function (\w+) .*?>", r"\1", text)
    assert shown == real
    assert set(lecturelib.__all__) - set(shown) == {"ising", "textbook"}


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_links_in_the_docs_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.exhaustive
def test_refreshing_a_notebook_twice_changes_nothing(tmp_path):
    copy = tmp_path / LECTURES[0].name
    copy.write_bytes(LECTURES[0].read_bytes())
    refresh(copy)
    once = copy.read_bytes()
    refresh(copy)
    assert copy.read_bytes() == once
