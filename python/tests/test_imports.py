"""The package's modules import each other in one direction only."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import stonepurse as sp


def imported_names(path):
    """Yield all that a file imports, also inside functions and under ``TYPE_CHECKING``."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), "stonepurse")
            for alias in node.names:
                is_module = source == "stonepurse" and alias.name not in sp.__all__
                yield f"{source}.{alias.name}" if is_module else source


def test_the_imports_form_no_cycle():
    imports = {
        f"stonepurse.{path.stem}".removesuffix(".__init__"): set(imported_names(path))
        for path in Path(sp.__file__).parent.glob("*.py*")
    }
    assert "stonepurse._game" in imports["stonepurse"]
    TopologicalSorter(imports).prepare()  # A `CycleError` names the modules of a cycle.
