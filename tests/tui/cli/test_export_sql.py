from making import TITANIC, output_of, treelab, written


def test_a_segment_or_a_dialect_implies_sql(lite):
    output_of("fit", str(TITANIC), "--max-depth", "1", "-o", "m.treelab")
    lite.load({"Sex": "TEXT"}, [["male"], ["female"]])
    assert lite.column(output_of("export", "m.treelab", "--segment", "2"), "Sex") == ["male"]
    assert lite.column(output_of("export", "m.treelab", "--segment", "1,2", "--leaf"), "leaf") == [2, 1]
    assert "FROM `data`" in output_of("export", "m.treelab", "--dialect", "mysql")


def test_a_new_column_does_not_take_the_name_of_the_tables_own(lite):
    plants = written("Leaf,prediction\n" + "round,oak\nnarrow,willow\n" * 3)
    output_of("fit", plants, "-o", "m.treelab")
    lite.load({"Leaf": "TEXT", "prediction": "TEXT"}, [["round", "old"], ["narrow", "old"]])
    done = treelab("export", "m.treelab", "--format", "sql", "--leaf")
    assert "leaf_new" in done.stderr
    assert lite.column(done.stdout, "prediction_new") == ["oak", "willow"]
    assert lite.column(done.stdout, "leaf_new") == [2, 1]


def test_a_rare_word_for_a_blank_is_read_once_the_user_names_it(lite):
    output_of("fit", written("x,y\n1,a\n2,a\n#NV,b\n9,b\n"), "--na-values", "#NV", "-o", "m.treelab")
    lite.load({"x": "TEXT"}, [["1"], ["#NV"]])
    assert lite.column(output_of("export", "m.treelab", "--format", "sql"), "prediction") == ["a", "b"]
