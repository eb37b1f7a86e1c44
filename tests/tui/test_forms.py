import pandas as pd
import pytest
from driving import workbench
from making import DIABETES, WEATHER
from treelab.core.settings.choices import OPTIONS

SOMETIMES = ["criterion", "one_hot", "splitter", "class_weight", "prune", "ccp_alpha", "cp", "confidence"]


def listed(text, names):
    return {name for name in names if f" {OPTIONS[name].label} " in text}


def line_with(text, words):
    return next(line for line in text.splitlines() if words in line)


def test_no_two_options_share_a_label():
    assert len({option.label for option in OPTIONS.values()}) == len(OPTIONS)


@pytest.mark.parametrize(
    ("source", "given", "hidden"),
    [
        (WEATHER, {}, {"confidence"}),
        (WEATHER, {"algorithm": "id3"}, {"criterion", "one_hot", "ccp_alpha", "cp", "confidence"}),
        (WEATHER, {"algorithm": "c45"}, {"criterion", "one_hot", "splitter", "ccp_alpha", "cp"}),
        (WEATHER, {"cp": 0.1}, {"ccp_alpha", "confidence"}),
        (DIABETES, {"max_depth": 1}, {"class_weight", "ccp_alpha", "cp", "confidence"}),
        # The confidence does nothing here, but it was changed.
        (WEATHER, {"confidence": 0.1}, set()),
    ],
)
async def test_only_the_settings_that_apply_are_listed(source, given, hidden):
    async with workbench(source, **given) as screen:
        assert listed(await screen.press("a"), SOMETIMES) == set(SOMETIMES) - hidden


async def test_values_read_in_words_and_the_list_follows_the_algorithm():
    async with workbench(WEATHER) as screen:
        text = await screen.press("a")
        assert "cost-complexity (auto)" in line_with(text, "Pruning method")
        assert "a single tree" in line_with(text, "Trees in a forest")
        text = await screen.press("left left")
        assert "C4.5" in line_with(text, "▌ Algorithm")
        assert listed(text, ["confidence", "cp"]) == {"confidence"}


async def test_the_cursor_steps_over_headings():
    async with workbench(WEATHER, size=(80, 24)) as screen:
        assert "▌ Algorithm" in await screen.press("a up")
        while "▌ Trees in a forest" not in (text := await screen.press("down")):
            assert "▌ Held-out rows" not in text
        assert "▌ Held-out rows" in await screen.press("down")
        assert "▌ Trees in a forest" in await screen.press("up")
        assert "Algorithm ──" in await screen.press("end home")


async def test_the_reading_form_suits_the_file(tmp_path):
    pd.read_csv(WEATHER).to_parquet(tmp_path / "weather.parquet")
    pd.read_csv(WEATHER).to_excel(tmp_path / "weather.xlsx", index=False)
    shown = {
        WEATHER: {"sep", "header"},
        tmp_path / "weather.xlsx": {"sheet", "header"},
        tmp_path / "weather.parquet": set(),
    }
    for path, expected in shown.items():
        async with workbench(path) as screen:
            assert listed(await screen.press("d r"), ["sep", "sheet", "header"]) == expected
