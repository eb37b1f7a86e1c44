"""`help()` says something of every public name, and its examples are true."""

import doctest
import inspect
import pydoc

import pytest
from treelab import core

PUBLIC = {name: getattr(core, name) for name in core.__all__}
ESTIMATORS = [core.TreeClassifier, core.TreeRegressor, core.ForestClassifier, core.ForestRegressor]


def own_methods():
    """Each public method and property that treelab defines, once, however many estimators inherit it."""
    found = {}
    for estimator in ESTIMATORS:
        for name, member in inspect.getmembers(estimator):
            function = member.fget if isinstance(member, property) else member
            is_ours = inspect.isfunction(function) and function.__module__.startswith("treelab.")
            if is_ours and not name.startswith("_"):
                found[function.__qualname__] = function
    return found


DOCUMENTED = {"core": core} | PUBLIC | own_methods()


@pytest.mark.parametrize("name", DOCUMENTED)
def test_the_example_gives_what_it_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X = core.read_table("sample:weather")
    names = PUBLIC | {"X": X, "y": X.pop("play")}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(DOCUMENTED[name]) or "", names, name, None, None)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert tried and not failed


@pytest.mark.parametrize("function", [*ESTIMATORS, core.load, core.read_table, *own_methods().values()])
def test_every_parameter_is_described(function):
    section = inspect.getdoc(function).partition("Parameters\n----------\n")[2].partition("\n\n")[0]
    headings = [line.partition(" :")[0] for line in section.splitlines() if not line.startswith(" ")]
    described = {name for heading in headings for name in heading.split(", ")}
    parameters = inspect.signature(function).parameters.values()
    assert {each.name for each in parameters if each.kind is not each.VAR_KEYWORD} - {"self"} <= described


def test_help_lists_the_names_and_the_reading_options():
    shown = pydoc.render_doc(core, renderer=pydoc.plaintext)
    assert all(f"{name}(" in shown for name in core.__all__)
    assert "skip_rows : " in shown and "{parameters}" not in shown
