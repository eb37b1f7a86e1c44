import nbformat
from making import ROOT
from nbclient import NotebookClient


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    # Neither the user's own kernels nor their IPython profile have a say.
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)

    NotebookClient(notebook).execute()

    outputs = [output for cell in cells for output in cell.outputs]
    assert [output for output in outputs if output.output_type != "execute_result"] == []
    picture, gains, root, weather_steps, iris_steps, reasons = (output.data for output in outputs)
    assert "outlook" in picture["image/svg+xml"]
    assert picture["text/html"].startswith("<img")
    assert "0.2467" in gains["text/plain"]
    assert "outlook" in root["text/plain"]
    assert "Step 1: split on outlook" in weather_steps["text/html"]
    assert "prune at" in iris_steps["text/html"]
    assert "prune at" in (tmp_path / "iris-steps.html").read_text("utf-8")
    assert "petal_length" in reasons["text/html"]
