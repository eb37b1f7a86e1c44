"""No export holds a value of a column that the tree never uses."""

import pytest
from making import as_csv, experiment_of
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.models.model import fit

NAMES = ["Zoltan", "Zuleika", "Zebedee", ""]
SALARIES = ["", 77001, 77003, 77005, 77007]
PEOPLE = as_csv(
    [("smokes", "name", "salary", "y")]
    + [(["no", "yes"][row >= 9], NAMES[row % 4], SALARIES[row % 5], "ab"[row >= 9]) for row in range(21)]
)
TELLTALES = ("Zoltan", "Zuleika", "Zebedee", "7700", "77,00")


def exported(name, values, **options):
    experiment = experiment_of(PEOPLE, features=["smokes", "name", "salary"], **values)
    model = fit(experiment.training_set)
    assert model.used == [0]
    return export(ExportRequest(model, experiment=experiment, **options), FORMATS[name]).data.decode()


@pytest.mark.parametrize("name", [name for name, form in FORMATS.items() if not form.binary])
def test_no_format_holds_them(name):
    text = exported(name, {})
    assert [word for word in TELLTALES if word.lower() in text.lower()] == []


@pytest.mark.parametrize("values", [{}, {"algorithm": "id3"}, {"one_hot": True}, {"missing": "impute"}], ids=str)
def test_the_report_keeps_a_rival_s_arithmetic_without_them(values):
    report = exported("html", values)
    assert [word for word in TELLTALES if word in report] == []
    assert "Working for salary (2 branches)" in report
    assert "branch 1" in report


def test_they_come_back_on_request():
    report = exported("html", {}, all_values=True)
    assert "Working for salary ≤ 7700" in report
    assert any(name in report for name in NAMES[:3])
