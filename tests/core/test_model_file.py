import json
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import ROOT, TITANIC, experiment_of, model_of, shape, written
from treelab.core import TreelabError, load, read_table
from treelab.core.base.files import writing
from treelab.core.base.notes import Setting
from treelab.core.experiment import model_file
from treelab.core.experiment.reopening import DataNotFound, reopen
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.models.model import fit

VERSION_1 = ROOT / "tests" / "files" / "version-1.treelab"
VERSION_2 = ROOT / "tests" / "files" / "version-2.treelab"


def saved_as(path, source, **values):
    experiment = experiment_of(source, **values)
    model = fit(experiment.training_set)
    model_file.save(model_file.Saved.of(model, experiment), Path(path))
    return model


def test_a_version_1_file_opens_whole():
    saved = model_file.load(VERSION_1)
    tree, titanic = saved.model.trees[0], read_table(TITANIC)
    assert (tree.leaves, int(tree.by_hand.sum()), saved.choices.given) == (
        7,
        2,
        {"missing": "surrogate", "max_depth": 3, "test_size": 0.25, "count": "none", "group": "none"},
    )
    assert tree.nodes.tests.max() > 1
    assert (load(VERSION_1).predict(titanic) == titanic.Survived).sum() == 720


@pytest.mark.parametrize(
    "values", [{"algorithm": "c45"}, {"missing": "surrogate", "max_depth": 4}, {"one_hot": True, "max_leaf_nodes": 30}]
)
def test_a_saved_tree_comes_back_the_same(values):
    model = saved_as("m.treelab", TITANIC, **values)
    assert shape(model_file.load(Path("m.treelab")).model.trees[0]) == shape(model.trees[0])


def test_the_file_holds_no_rows_and_no_unused_categories():
    saved_as("m.treelab", TITANIC, features=["Sex", "Embarked", "Pclass"], max_depth=1)
    record = json.loads(Path("m.treelab").read_bytes())
    assert [feature["levels"] for feature in record["features"]] == [["female", "male"], [], []]
    assert Path("m.treelab").stat().st_size - len(json.dumps(record["choices"])) < 2000


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "damaged"),
        ('{"format": "treelab", "ver', "cut off"),
        ("[1]", "not a treelab model"),
        ('{"format": "treelab", "version": 3}', "newer treelab"),
        ('{"format": "treelab", "version": 2, "needs": ["telepathy"]}', "newer treelab.*telepathy"),
        ('{"format": "treelab", "version": 1}', "damaged"),
        ('{"format": "treelab", "version": 0}', "version is unknown"),
    ],
)
def test_a_bad_file_gets_a_clear_message(text, words):
    with pytest.raises(TreelabError, match=words):
        model_file.load(written(text, "bad.treelab"))


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else list(enumerate(value))[:3] if isinstance(value, list) else ()
    return [path] * bool(path) + [place for key, item in items for place in places(item, (*path, key))]


JUNK = st.sampled_from([None, -1, 0, 1, 2, 7, 10**30, 1e308, -0.5, "x", "inf", "nan", [], {}, [[]], True])


@given(st.data())
def test_any_damage_gives_a_working_model_or_a_message(data):
    for _ in range(10):
        record = json.loads(data.draw(st.sampled_from([VERSION_1, VERSION_2])).read_bytes())
        *path, last = data.draw(st.sampled_from(places(record)))
        holder = record
        for key in path:
            holder = holder[key]
        holder[last] = data.draw(JUNK)
        with suppress(TreelabError):
            model = model_file.load(written(json.dumps(record), "bad.treelab")).model
            assert all(
                export(ExportRequest(model), FORMATS[name]).data
                for name in ("text", "rules", "json", "sql", "python", "dot")
            )
            assert len(model.predict(model.read(experiment_of(TITANIC).table)[0])) == 891


@given(st.binary(max_size=200))
def test_arbitrary_bytes_are_refused(data):
    with pytest.raises(TreelabError, match=r"bad\.treelab"):
        model_file.load(written(data, "bad.treelab"))


def test_a_failed_write_leaves_the_old_file():
    path = written("old", "m.treelab")
    with pytest.raises(KeyboardInterrupt), writing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(each.name, each.read_bytes()) for each in Path().iterdir()] == [("m.treelab", b"old")]


class TestReopening:
    TEXT = "x,kind,y\n" + "1,fir,a\n1,yew,b\n9,fir,b\n9,yew,b\n" * 3

    def reopened(self, name="m.treelab", data=None):
        return reopen(model_file.load(Path(name)), Path(name), data)

    def test_data_and_model_move_together(self):
        saved_as("m.treelab", self.TEXT)
        Path("away").mkdir()
        for name in ("m.treelab", "data.csv"):
            shutil.move(name, "away")
        assert self.reopened("away/m.treelab")[2] == []

    def test_moved_data_is_found_or_asked_for(self):
        Path("sub").mkdir()
        saved_as("sub/m.treelab", self.TEXT)
        shutil.move("data.csv", "sub")
        assert self.reopened("sub/m.treelab")[2][0].code == "data-moved"
        shutil.move("sub/data.csv", "other.csv")
        with pytest.raises(DataNotFound) as refusal:
            self.reopened("sub/m.treelab")
        assert Setting("data") in refusal.value.note.parts
        assert len(self.reopened("sub/m.treelab", Path("other.csv"))[0].train) == 12

    def test_changed_data_keeps_the_splits_and_counts_anew(self):
        before = saved_as("m.treelab", self.TEXT, algorithm="id3").trees[0]
        written("y,kind,x\n" + "a,fir,1\nb,yew,1\nb,yew,9\nc,ash,1\n" * 5)
        _, model, notes = self.reopened()
        after = model.trees[0]
        assert notes[0].code == "data-changed"
        assert [row[:2] for row in shape(after)] == [row[:2] for row in shape(before)]
        assert (after.schema.classes, after.nodes.value[0].tolist()) == (("a", "b", "c"), [5, 10, 5])

    def test_an_unchanged_file_gives_the_same_tree(self):
        saved_as("m.treelab", TITANIC, algorithm="c45", test_size=0.2)
        assert shape(self.reopened()[1].trees[0]) == shape(model_of(TITANIC, algorithm="c45", test_size=0.2).trees[0])
