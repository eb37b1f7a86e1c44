from driving import workbench
from making import WEATHER


async def test_the_glossary_has_the_chinese_terms_and_the_guard():
    async with workbench(WEATHER) as screen:
        text = " ".join((await screen.press("question_mark end")).replace("│", " ").split())
        assert all(words in text for words in ("gain 信息增益", "增益率 / 信息增益比", "below-average net gain"))
