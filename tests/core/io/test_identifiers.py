"""The short cut for long columns of identifiers gives what a look at each text gives."""

import random
import uuid

import numpy as np
import pytest
from treelab.core.io.arrow import ArrowText
from treelab.core.io.cells import Listed, Sheet
from treelab.core.io.inference.blanks_and_levels import BLANK_WORDS
from treelab.core.io.inference.conventions import Conventions
from treelab.core.io.inference.infer_types import read_column
from treelab.core.io.options import ReadOptions

NUMBERS = random.Random(0).sample(range(10**6), 1500)
KINDS = {
    "codes": [f"C-{number}" for number in NUMBERS],
    "staff": [f"E{number}" for number in NUMBERS],
    "uuids": [str(uuid.UUID(int=number**6)) + "f" for number in NUMBERS],
    "emails": [f"user.{number}@shop.example" for number in NUMBERS],
    "repeats and blanks": [f"C-{number}" for number in NUMBERS] * 2 + [""] * 5,
}
ODD_ONES = [
    f"c-{NUMBERS[0]}",
    f" C-{NUMBERS[0]}",
    f"C-{NUMBERS[0]}.",
    "Ｃ-7",
    "1e5",
    "007",
    "2.0",
    "Y",
    "NA",
    "#DIV/0!",
]


def assert_read_alike(texts, **options):
    columns = []
    for cells in (ArrowText.of(texts), Listed.of(texts)):
        sheet = Sheet(["code"], [cells], np.arange(len(texts)) + 2)
        columns.append(read_column("code", cells, Conventions(sheet, ReadOptions(**options))))
    quick, full = columns
    assert quick.field == full.field
    assert list(map(str, quick.notes)) == list(map(str, full.notes))
    assert quick.values.dtype == full.values.dtype
    np.testing.assert_array_equal(quick.values, full.values)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("keep_case", [False, True])
def test_identifiers_take_the_short_cut_to_the_same_column(kind, keep_case):
    assert ArrowText.of(KINDS[kind]).plain_codes(BLANK_WORDS) is not None
    assert_read_alike(KINDS[kind], keep_case=keep_case)


@pytest.mark.parametrize("odd_one", ODD_ONES)
def test_one_text_that_a_rule_touches_is_not_passed_over(odd_one):
    assert_read_alike([*KINDS["codes"], odd_one])


def test_a_code_can_be_named_as_a_blank():
    assert_read_alike(KINDS["codes"], na_values=(KINDS["codes"][700],))


@pytest.mark.parametrize("form", ["{}kg", "{} USD", "USD ({}.50)", "2020-01-01T00:00:00.{:06}Z", "1h {}s"])
def test_quantities_are_no_identifiers(form):
    assert_read_alike([form.format(number) for number in NUMBERS])
