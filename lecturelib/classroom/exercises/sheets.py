"""Find a question in the exercise files, and cut its answer out as code that runs alone."""

import ast
import runpy
import symtable
import tokenize
from collections.abc import Iterable, Iterator
from pathlib import Path

from lecturelib.classroom.exercises.marking import Question
from lecturelib.classroom.folders import enclosing_copy, installed_lectures


def sheets() -> Iterator[Path]:
    """Yield the exercise files: beside the notebook, in the student's copy, then as installed."""
    installed = installed_lectures() / "exercises"

    def spare_copies_last(file: Path) -> tuple[bool, int, str]:
        return not (installed / file.name).exists(), len(file.name), file.name

    for folder in filter(None, (Path.cwd(), enclosing_copy(Path.cwd()), installed.parent)):
        yield from sorted(folder.glob("exercises/[!.]*.py"), key=spare_copies_last)


def find(name: str, files: Iterable[Path] | None = None) -> Question | None:
    """Return the question called `name` from the first of the files that has one."""
    for file in sheets() if files is None else files:
        # Run only exercise files: the folder may hold a student's own scripts too.
        content = file.read_bytes()
        if f"def {name}(".encode() in content and b"lecturelib.classroom" in content:
            found = runpy.run_path(str(file)).get(name)
            if isinstance(found, Question):
                return found
    return None


def solution(question: Question) -> str:
    """Return the reference answer, after the imports, constants and helpers that it uses."""
    with tokenize.open(question.answer.__code__.co_filename) as file:
        text = file.read()
    pieces = [_piece(node, text.split("\n")) for node in ast.parse(text).body]
    needed, new = set[str](), {question.name}
    while new:
        needed |= new
        new = {name for _, binds, reads in pieces if binds & new for name in reads} - needed
    blocks = [code for code, binds, _ in pieces if binds & needed]
    spaced = (f"\n{code}\n" if code.startswith(("def ", "class ")) else code for code in blocks)
    return "\n".join(spaced).strip() + "\n"


def _piece(node: ast.stmt, lines: list[str]) -> tuple[str, set[str], set[str]]:
    """Return a statement's code, less its hint and cases, and the globals it binds and reads."""
    decorators = [f"@{ast.unparse(d)}" for d in getattr(node, "decorator_list", [])]
    others = [decorator for decorator in decorators if "hint=" not in decorator]
    code = "\n".join(others + lines[node.lineno - 1 : node.end_lineno])
    module = symtable.symtable(code, "sheet", "exec")
    binds = {symbol.get_name() for symbol in module.get_symbols() if symbol.is_local()}
    return code, binds | set(_changed_in_place(node)), set(_globals_read(module))


def _changed_in_place(node: ast.AST) -> Iterator[str]:
    """Name what a statement such as `TABLE["a"] = 2` or `DATA.sort()` may change."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return
    called = node.value if isinstance(node, ast.Expr) else None
    target = called.func if isinstance(called, ast.Call) else node
    if target is not node or isinstance(getattr(node, "ctx", None), ast.Store):
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            yield target.id
    for child in ast.iter_child_nodes(node):
        yield from _changed_in_place(child)


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced())
    for inner in scope.get_children():
        yield from _globals_read(inner)
