import pytest
from treelab.core import TreelabError
from treelab.core.base.text import amount, figure
from treelab.core.workbench.practice.typed_numbers import readings


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.971-0.4*0.918", [0.6038]),
        ("-9/14*log2(9/14)", [0.40978]),
        ("−5/14·log₂(5/14) − 9/14·log₂(9/14)", [0.94029]),
        ("= 1 − (5/14)² − (9/14)^2", [0.45918]),
        ("-1/2 log2(1/2) × 2", [1]),
        ("-4/4*log2(4/4) - 0/4*log2(0/4)", [0]),
        ("ln(8)/LN(2) + log10(100)", [5]),
        ("（０．５＋1）÷2", [0.75]),
        ("24.7%", [0.247]),
        ("1/50%", [2]),
        ("1,728.8", [1728.8]),
        ("1,234,567", [1234567]),
        ("0,247", [0.247]),
        ("1,5 + 12,25", [13.75]),
        ("1,577", [1577, 1.577]),
    ],
)
def test_sums_and_numbers(text, values):
    assert [typed.value for typed in readings(text)] == pytest.approx(values, abs=1e-5)


@pytest.mark.parametrize("value", [0, 0.00042, -0.25, 3.2e-9, -3.2e-9, 5929.9, 152340, 4.5e15])
def test_a_number_as_treelab_prints_it(value):
    assert readings(figure(value))[0].value == pytest.approx(value)
    assert readings(amount(abs(value)))[0].value == pytest.approx(abs(value))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *[(text, "not a number") for text in ("lots", "nan", "inf", "1 2", "1,2,3", "1.2.3", "(1", "()", ".", "ln")],
        *[(text, "not a number") for text in ("abs(1)", "1//2", "(" * 300, "ln(*2)", "=")],
        *[(text, "has no value") for text in ("1/0", "log2(0)", "ln(-1)", "9^9^9^9", "(-8)^0.5")],
        ("log(2)", "which logarithm"),
        ("1+" * 300 + "1", "too long"),
    ],
)
def test_what_is_no_number_is_refused_with_the_cause(text, words):
    with pytest.raises(TreelabError, match=words):
        readings(text)
