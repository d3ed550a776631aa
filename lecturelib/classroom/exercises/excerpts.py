"""Cut a definition out of a file, as code that runs alone."""

import ast
import symtable
from collections.abc import Iterator


def excerpt(text: str, name: str) -> str:
    """Return the statements that define `name`, and those that they need, in the file's order."""
    lines = text.split("\n")
    statements = [_Statement(node, lines) for node in ast.parse(text).body]
    needed: set[str] = set()
    new = {name}
    while new:
        needed |= new
        reads = [statement.reads for statement in statements if statement.binds & new]
        new = set().union(*reads) - needed
    blocks = [statement.code for statement in statements if statement.binds & needed]
    spaced = [f"\n{code}\n" if code.startswith(("def ", "class ")) else code for code in blocks]
    return "\n".join(spaced).strip() + "\n"


class _Statement:
    """A statement's code, less its hint and cases, and the globals that it binds and reads."""

    def __init__(self, node: ast.stmt, lines: list[str]) -> None:
        decorators = map(ast.unparse, getattr(node, "decorator_list", []))
        kept = [f"@{decorator}" for decorator in decorators if "hint=" not in decorator]
        self.code = "\n".join(kept + lines[node.lineno - 1 : node.end_lineno])
        scope = symtable.symtable(self.code, "sheet", "exec")
        self.binds = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_local()}
        self.binds.update(_changed_in_place(node))
        self.reads = set(_globals_read(scope))


def _changed_in_place(node: ast.AST) -> Iterator[str]:
    """Name what a statement such as `TABLE["a"] = 2` or `DATA.sort()` may change."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        yield from _owner(node.value.func)
    elif isinstance(getattr(node, "ctx", None), ast.Store):
        yield from _owner(node)
    for child in ast.iter_child_nodes(node):
        yield from _changed_in_place(child)


def _owner(node: ast.AST) -> Iterator[str]:
    """Yield the `a` of `a.b[0].c`, if the expression starts with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    if isinstance(node, ast.Name):
        yield node.id


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for inner in scope.get_children():
        yield from _globals_read(inner)
