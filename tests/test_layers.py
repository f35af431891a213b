"""What .importlinter cannot see: names in strings, and imports of a kind's own folder."""

import ast

import pytest
import yaml

from tickbench.base import paths
from tickbench.kinds.registry import KINDS

TYPES = yaml.safe_load((paths.WORKFLOW / "config/server-types.yaml").read_bytes())["server_types"]


def nodes_outside(folder):
    for file in paths.PACKAGE.rglob("*.py"):
        if not file.is_relative_to(paths.PACKAGE / folder):
            yield from ((file.name, node) for node in ast.walk(ast.parse(file.read_bytes())))


@pytest.mark.slow
def test_no_code_outside_imports_a_kind():
    folders = {f"tickbench.kinds.{name}" for name in KINDS}
    imports = [(f, node) for f, node in nodes_outside("kinds") if isinstance(node, ast.ImportFrom)]
    assert imports
    named = [(f, n.module, f"{n.module}.{alias.name}") for f, n in imports for alias in n.names]
    assert [each for each in named if folders & set(each)] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "names", "attributes"),
    [("kinds", KINDS, {"kind"}), ("servers", TYPES, {"type", "extends"})],
    ids=["kinds", "types"],
)
def test_no_code_outside_tests_a_name(folder, names, attributes):
    def is_named(compare):
        parts = list(ast.walk(compare))
        read = {getattr(each, "attr", getattr(each, "id", "")) for each in parts}
        constants = {each.value for each in parts if isinstance(each, ast.Constant)}
        return read & attributes and constants & names.keys()

    tests = [(f, n) for f, n in nodes_outside(folder) if isinstance(n, ast.Compare | ast.Match)]
    assert tests
    assert [(file, ast.unparse(node)) for file, node in tests if is_named(node)] == []
