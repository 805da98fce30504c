"""The package's modules depend one way, and on each other's public names."""

import ast
import graphlib
from pathlib import Path

import riemetric

ROOT = Path(riemetric.__file__).parent
TREES = {
    ".".join(file.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    ): ast.parse(file.read_text())
    for file in ROOT.rglob("*.py")
}


def imported(node):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        inner = [f"{node.module}.{alias.name}" for alias in node.names]
        return [name if name in (*TREES, "riemetric._riemetric") else node.module for name in inner]
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "import_module":
        if isinstance(name := node.args[0], ast.Constant):
            return [name.value]
        return [module for module in TREES if module.startswith(name.values[0].value)]
    return []


def test_no_import_runs_in_a_circle():
    graph = {
        module: {name for node in ast.walk(tree) for name in imported(node)}
        & TREES.keys() - {module}
        for module, tree in TREES.items()
    }
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("riemetric.state") < order.index("riemetric.cli.main")


def test_no_module_uses_another_objects_private_members():
    uses = [
        f"{module}: {ast.unparse(node)}"
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.startswith("__")
        and ast.unparse(node.value) not in ("self", "cls", "super()")
    ]
    # These two are public, despite their names.
    assert [use for use in uses if not use.endswith(("os._exit", "._replace"))] == []
