"""The engine mentions settings, and only the command line turns them into flags."""

import ast
import re
from pathlib import Path

import pytest
import treelab.core

CORE = Path(treelab.core.__file__).parent
PACKAGES = sorted(path.parent.name for path in CORE.glob("*/__init__.py"))
FLAG = re.compile(r"(?<![\w-])--[a-z]")


def strings_with_flags(source):
    strings = [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]
    return [text for text in strings if isinstance(text, str) and FLAG.search(text)]


def test_a_flag_is_found_in_any_kind_of_string():
    source = 'a = f"Give --depth {n}."; b = "--raw"; c = "x --> y -- a comment"'
    assert sorted(strings_with_flags(source)) == ["--raw", "Give --depth "]


@pytest.mark.parametrize("package", PACKAGES)
def test_no_string_names_a_flag(package):
    found = {path.name: strings_with_flags(path.read_text("utf-8")) for path in (CORE / package).rglob("*.py")}
    assert {name: strings for name, strings in found.items() if strings} == {}
