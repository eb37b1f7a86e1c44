import pytest
from making import model_of, output_of, written
from treelab.core.explain.labels import Words
from treelab.core.explain.units import value_text


def priced(form):
    return "rooms,price\n" + "".join(f"{row % 4},{form.format(1000 + 500 * (row % 4) + row)}\n" for row in range(40))


@pytest.mark.parametrize(("form", "shown"), [("${}", "−$1,200"), ("{} kg", "−1,200 kg"), ("{}%", "−1,200%")])
def test_a_value_is_shown_in_the_targets_unit(form, shown):
    assert value_text(Words(model_of(priced(form), target="price").schema), -1200) == shown


def test_a_saved_model_keeps_its_unit():
    output_of("fit", written(priced("${}")), "--target", "price", "-o", "m.treelab")
    assert "spread $" in output_of("export", "m.treelab", "--format", "dot")
