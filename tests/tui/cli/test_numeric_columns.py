"""A column that was named as numeric has its words read as blanks, wherever the model meets it again."""

from making import output_of, treelab, written

WORDY = "x,y\n" + "1,a\n2,a\n8,b\n9,b\n" * 5 + "many,b\nlots,b\nplenty,b\nheaps,b\n"


def test_its_words_are_blanks_in_testing_predicting_and_reopening():
    path = written(WORDY)
    output_of("fit", path, "--numeric", "X", "--prune", "none", "--test", path, "-o", "m.treelab")
    assert output_of("predict", "m.treelab", path).splitlines()[-1] == "heaps,b,b"
    assert "'many', 'lots'" in treelab("predict", "m.treelab", path).stderr
    assert "x" in output_of("export", "m.treelab", "--format", "markdown")


def test_words_in_any_other_column_of_numbers_are_refused():
    output_of("fit", written("x,y\n" + "1,a\n9,b\n" * 5), "-o", "m.treelab")
    assert "held numbers in training" in treelab("predict", "m.treelab", written(WORDY, "new.csv")).stderr
