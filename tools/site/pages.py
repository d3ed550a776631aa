"""Turn an executed notebook into a page for a reader who has no Python."""

import ast
import html
import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from lecturelib.classroom.exercises.sheets import find, solution
from tools.browser import CHROMIUM
from tools.questions import Question, is_question, read_question
from tools.refresh import ROOT
from tools.site.terms import BOLD, entry, is_term

ASKED = re.compile(r'^check(?:\.number)?\(\s*"?(\w+)', re.M)
BLANK_FINDING = re.compile(r'^(\w+) = None\b.*\ncheck\.number\(\s*"\1"[^#]*?\)$\n?', re.M)
ONLY_A_STILL = re.compile(r"(#.*\n)*\w+\.show_at\(.*\)")
ABOUT_HINTS = re.compile(r"^.*`check\.hint\(.*\n?", re.M)
PYTHON_BLOCK = re.compile(r"(?<=^```python\n).*?(?=^```)", re.M | re.S)
VERDICT = re.compile(r"^Right: \w+ (agrees with|passes all) .*\n", re.M)


def make_page(notebook: NotebookNode, name: Path, with_colab: bool) -> None:
    """Add the downloads, hints, solutions and key, and drop what only JupyterLab can do."""
    title, *rest = (c for c in notebook.cells if "jupyter-only" not in c.metadata.get("tags", []))
    prose = " ".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    top = "../" * len(name.parts)
    run = f"{top}index.md#run-it-yourself"
    questions: list[Question] = []
    title.source = _with_terms(title.source, prose)
    notebook.cells = [title, new_markdown_cell(_about_this_edition(name, with_colab))]
    for cell in rest:
        if is_question(cell):
            questions.append(read_question(cell))
            cell.source = _numbered(cell.source, len(questions))
        elif cell.cell_type == "markdown":
            cell.source = _with_terms(_without_jupyter(cell.source, run), prose)
        notebook.cells.append(cell)
        if cell.cell_type == "code":
            notebook.cells += _help_with(cell, with_solutions=name.parent == Path())
            _tidy_code(cell)
    if questions:
        notebook.cells.append(new_markdown_cell(_key(questions)))


def _without_jupyter(text: str, run: str) -> str:
    text = re.sub("`raise` lines?", rf"\g<0> [in the notebook]({run})", text)
    text = PYTHON_BLOCK.sub(lambda code: _without_checks(code[0]), text)
    return VERDICT.sub("", ABOUT_HINTS.sub("", text))


def _without_checks(code: str) -> str:
    """In a model answer, name the number instead of having it checked."""
    for statement in ast.parse(code).body if "check.number(" in code else []:
        written = ast.get_source_segment(code, statement)
        if written.startswith("check.number("):
            name, value = statement.value.args[:2]
            number = ast.get_source_segment(code, value)
            return _without_checks(code.replace(written, f"{name.value} = {number}"))
    return code


def _with_terms(text: str, prose: str) -> str:
    """Mark the terms that are defined in bold, for the search, and put them in the index."""

    def marked(block: str) -> str:
        terms = [bold for bold in BOLD.findall(block) if is_term(bold)]
        if not terms or block.startswith(("#", " ", "|", "`")):
            return block
        for term in terms:
            block = block.replace(f"**{term}**", f"**<dfn>{term}</dfn>**")
        entries = ", ".join(entry(term, prose) for term in terms)
        return f"```{{index}} {entries}\n```\n\n{block}"

    shown, fold, folded = text.partition("<details")  # a solution defines nothing
    return "\n\n".join(map(marked, shown.split("\n\n"))) + fold + folded


def _tidy_code(cell: NotebookNode) -> None:
    cell.outputs = [o for o in cell.outputs if not o.get("text", "").startswith("Unanswered")]
    code = BLANK_FINDING.sub("", cell.source).strip()  # its box is among the outputs
    cell.source = code or cell.source  # or MyST-NB would drop the outputs too
    if not code or ONLY_A_STILL.fullmatch(code):
        cell.metadata["tags"] = ["remove-input"]
    elif cell.id == "imports":
        cell.metadata |= {
            "tags": ["hide-input"],
            "mystnb": {"code_prompt_show": "Show the imports"},
        }
    elif cell.metadata.get("jupyter", {}).get("source_hidden"):
        cell.metadata["tags"] = ["hide-input"]


def _help_with(cell: NotebookNode, with_solutions: bool) -> Iterator[NotebookNode]:
    for name in ASKED.findall(cell.source):
        question = find(name, ROOT.glob("notebooks/exercises/*.py"))
        folds = _fold("Hint", f"<p>{html.escape(question.hint)}</p>")
        if with_solutions and cell.id != "investigation-check":  # that has a model answer below
            folds += _fold("Solution", f"```python\n{solution(question)}```")
        yield new_markdown_cell(folds)


def _fold(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>\n\n"


def _numbered(question: str, number: int) -> str:
    headings, rest = re.fullmatch(r"((?:#.*\n+)*)([\s\S]*)", question).groups()
    rest = rest.replace("**Yes.**", '<strong class="right">Yes.</strong>')
    label = f'<p class="question-number">Question {number}</p>'
    return f'{headings}<div class="question">{label}\n\n{rest}\n\n</div>'


def _key(questions: list[Question]) -> str:
    """Return the answers and their reasons, which only paper shows."""
    parts = ['<div class="key on-paper"><h2>Key to the questions</h2>']
    for number, question in enumerate(questions, start=1):
        for option in sorted(question.options, key=lambda option: not option.right):
            reason = option.reply.split("**", 2)[2].strip()
            if option.right:
                parts.append(f"**Question {number}: {option.letter}.** {reason}")
            else:
                parts.append(f"*Not {option.letter}.* {reason}")
    return "\n\n".join([*parts, "</div>"])


def _about_this_edition(name: Path, with_colab: bool) -> str:
    top = "../" * len(name.parts)
    links = [f'<a download href="{top}downloads/{name.as_posix()}">Notebook</a>']
    if with_colab:
        links.append(f'<a download href="{top}colab/{name.as_posix()}">Notebook for Colab</a>')
    if CHROMIUM:  # which prints the handouts
        links.append(f'<a href="{top}handouts/{name.stem}.pdf">PDF</a>')
    here = "On this page the sliders move, the questions reply and numbers are marked."
    if name.parent.name == "projects":
        here = "This page shows one variant of the project, and marks the numbers for that one."
    return (
        f'<p class="edition">{here} '
        f'To write code, <a href="{top}index.html#run-it-yourself">run the notebook</a>.'
        f"<br>Download: {' · '.join(links)}</p>\n\n"
        '<p class="on-paper">Hints, and any figures that move, are on '
        '<a class="live" href="?live">the live page</a>.</p>'
    )
