import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from making import CHINESE, DIABETES, TITANIC, WEATHER, json_of, output_of, treelab, written
from treelab.core.settings.choices import OPTIONS
from treelab.tui.cli.naming import flag_of

COMMAND = [sys.executable, "-m", "treelab.tui.cli"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def test_describe():
    record = json_of("describe", TITANIC)
    assert (record["rows"], record["target"], record["task"]) == (891, "Survived", "classification")
    assert record["columns"][5] == {
        "name": "Age",
        "kind": "numeric",
        "missing": 177,
        "distinct": 88,
        "min": 0.42,
        "max": 80,
        "order": None,
        "used": True,
        "reason": None,
    }
    assert "set aside: free text" in output_of("describe", TITANIC)


def test_notes_and_roles_name_flags():
    data = written("Title\n\nday,size,y\n25/04/2021,3,a\n03/04/2021,5,b\n05/04/2021,4,b\n")
    notes = [
        "Line 1 skipped as a title (--skip-rows overrules)",
        "day: dates read with the day first (--dayfirst or --monthfirst overrules)",
    ]
    record = json_of("describe", data, "--features", "day")
    assert (record["notes"], record["columns"][1]["reason"]) == (notes, "not in --features")
    assert "set aside: not in --features" in output_of("describe", data, "--features", "day")
    assert json_of("fit", data, "--prune", "none")["notes"] == notes


def test_gains():
    record = json_of("gains", WEATHER, "--algorithm", "id3")
    assert (record["chosen"], record["entropy"], record["candidates"][0]["gain"]) == (
        "outlook",
        pytest.approx(0.940286),
        pytest.approx(0.24675, abs=1e-5),
    )
    assert "0.940 − 0.788 = 0.152" in output_of("gains", WEATHER, "--algorithm", "id3", "--working", "humidity")
    assert json_of("gains", DIABETES)["candidates"][0]["decrease"] == pytest.approx(1728.808, abs=1e-3)


def test_a_reason_names_its_remedy_as_a_flag():
    candidates = json_of("gains", WEATHER, "--algorithm", "cls")["candidates"]
    assert candidates[0]["reason"].endswith("--seed changes the draw.")


def test_fit():
    record = json_of("fit", TITANIC, "--max-depth", 2, "--test-size", 0.25, "--cv", 3, "--permutation")
    assert (record["root"], record["leaves"], record["depth"], record["cv"]["leaves"]) == ("Sex", 4, 2, 4)
    assert all(0.7 < record[key]["accuracy"] < 0.85 for key in ("train", "test", "cv"))
    assert max(record["importance"]["permutation"].items(), key=lambda pair: pair[1])[0] == "Sex"
    text = output_of("fit", DIABETES, "--max-depth", 2)
    assert "pruning: none" in text
    assert "A training score flatters" in text


def test_standard_input_in_an_ascii_locale():
    environment = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "根蒂 = 蜷缩" in output_of(
        "fit", "-", "--algorithm", "id3", "-o", "m.treelab", stdin=CHINESE.encode("gbk"), env=environment
    )
    assert (
        output_of("predict", "m.treelab", "-", stdin=CHINESE.encode(), env=environment).splitlines()[1]
        == "青绿,蜷缩,0.71,是,是"
    )


def test_a_kaggle_submission_and_exports():
    output_of("fit", TITANIC, "--max-depth", 2, "-o", "m.treelab")
    assert output_of("predict", "m.treelab", TITANIC, "--keep", "PassengerId", "--as", "Survived").startswith(
        "PassengerId,Survived\n1,0\n2,1\n"
    )
    assert "→ lived" in output_of("export", "m.treelab", "--rename", "1=lived")
    assert 'FROM "main"."people" AS t' in output_of("export", "m.treelab", "--format", "sql", "--table", "main.people")
    output_of("export", "m.treelab", "-o", "report.html")
    assert "Working for Sex" in Path("report.html").read_text("utf-8")


def test_help_version_and_completion():
    text = output_of("fit", "--help")
    assert all(flag_of(option.name) in text for option in OPTIONS.values())
    assert "Examples:" in output_of("--help")
    assert output_of("--version").startswith("treelab 0.")
    for words, place, wanted in [
        ("treelab pre", 1, "predict"),
        ("treelab fit --algorithm ca", 3, "cart"),
        ("treelab fit x.csv --max-d", 3, "--max-depth"),
        ("treelab x.csv --max-d", 2, "--max-depth"),
    ]:
        assert output_of(
            env={"_TREELAB_COMPLETE": "complete_bash", "COMP_WORDS": words, "COMP_CWORD": str(place)}
        ).split() == [wanted]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["data.csv"], "treelab fit"),
        (["fti"], "Did you mean 'fit'"),
        (["fit", "gone.csv"], "gone.csv"),
        (["fit", "."], "Cannot read"),
        (["fit", "data.csv", "--max-depth", "deep"], "--max-depth must be"),
        (["fit", "data.csv", "-o", "./data.csv"], "does not write over"),
        (["fit", "sample:weather", "--test", "data.csv", "-o", "data.csv"], "does not write over"),
        (["fit", "data.csv", "-o", "no/folder.treelab"], "no folder"),
        (["fit", "data.csv", "--cv", "99"], "more folds"),
        (["predict", "data.csv", "data.csv"], "not a treelab model"),
        (["export", "data.csv", "-o", "tree.bmp"], "names no format"),
    ],
)
def test_bad_input_exits_with_2_and_changes_nothing(arguments, words):
    data = written(WEATHER.read_bytes())
    done = treelab(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [(data.name, WEATHER.read_bytes())]


@posix_only
def test_a_closed_pipe_is_quiet():
    output_of("fit", TITANIC, "--max-depth", 2, "-o", "m.treelab")
    with subprocess.Popen(
        [*COMMAND, "predict", "m.treelab", TITANIC, "--explain"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@posix_only
def test_ctrl_c_leaves_no_file_and_no_traceback():
    with subprocess.Popen(
        [*COMMAND, "fit", TITANIC, "--forest", "5000", "-o", "m.treelab"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert b"Set aside" in process.stderr.readline()
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == b"treelab: stopped\n"
    assert (process.returncode, list(Path().iterdir())) == (130, [])


def test_small_work_imports_no_heavy_library():
    done = treelab("fit", WEATHER, env={"PYTHONPROFILEIMPORTTIME": "1", "TREELAB_COMPILE": ""})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"pandas", "sklearn", "numba", "pyarrow", "textual"}
