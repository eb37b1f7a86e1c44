from making import TITANIC, output_of


def test_a_segment_or_a_dialect_implies_sql(lite):
    output_of("fit", str(TITANIC), "--max-depth", "1", "-o", "m.treelab")
    lite.load({"Sex": "TEXT"}, [["male"], ["female"]])
    assert lite.column(output_of("export", "m.treelab", "--segment", "2"), "Sex") == ["male"]
    assert lite.column(output_of("export", "m.treelab", "--segment", "1,2", "--leaf"), "leaf") == [2, 1]
    assert "FROM `data`" in output_of("export", "m.treelab", "--dialect", "mysql")
