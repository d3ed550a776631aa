from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.site.build import _published_links
from tools.site.pages import make_page
from tools.site.terms import entry, in_words, is_term


def page_of(*cells):
    notebook = new_notebook(cells=[new_markdown_cell("# Title"), *cells])
    make_page(notebook, Path("01.ipynb"), with_colab=False)
    return notebook.cells[2:]


def test_what_asks_for_typing_is_left_out():
    assert not page_of(
        new_markdown_cell("Set flicker = 0 above.", metadata={"tags": ["jupyter-only"]}),
        new_code_cell("# Your work on part 3.", metadata={"tags": ["jupyter-only"]}),
    )


def test_a_model_answer_names_its_number_and_claims_no_verdict():
    code = '```python\nx = 2\ncheck.number(\n    "gain", f(x, 1), data\n)\n```\n\n'
    printed = "```text\n2\nRight: gain agrees with the reference answer.\n```"
    (cell,) = page_of(new_markdown_cell(code + printed))
    assert cell.source == "```python\nx = 2\ngain = f(x, 1)\n```\n\n```text\n2\n```"


def test_terms_are_told_from_other_words_in_bold():
    terms = ["hat matrix", "$F$-test", "area under the curve", r"$\chi^2$ distribution", "L1 norm"]
    others = ["Drag it", r"Move $\lambda$", "Trap.", "is benign", "2. Adam", "twice as many"]
    others += ["Lengthen the blocks", "To whiten a curve"]
    assert list(filter(is_term, terms + others)) == terms


def test_an_entry_keeps_only_a_names_capital():
    prose = "Ridge regression is Gaussian. We like ridge."
    assert entry("Ridge regression", prose) == "ridge regression"
    assert entry("Gaussian kernel", prose) == "Gaussian kernel"


@pytest.mark.parametrize(
    ("formula", "words"), [(r"\theta_0 = 1{,}000", "θ₀ = 1,000"), (r"\frac1n X^\top y", "…")]
)
def test_no_latex_reaches_the_search(formula, words):
    assert in_words(f"So ${formula}$.") == f"So {words}."


def test_a_link_to_an_unpublished_file_keeps_its_words_and_a_broken_one_stays_to_fail(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "api.md").touch()
    kept = "[b](api.md#fits) [c](missing.md) [d](https://example.org/)"
    text = f"[a](../notebooks/solutions/terrain.ipynb) {kept}"
    assert _published_links(text, Path("docs"), tmp_path) == f"a {kept}"
