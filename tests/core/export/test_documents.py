from html import unescape

import pytest
from treelab.core.explain.lines import GAP, Equation, Line
from treelab.core.explain.tables import Grid
from treelab.core.export.document import (
    RENDERERS,
    Document,
    Drawing,
    Heading,
    Maths,
    PageBreak,
    Paragraph,
    Question,
    Room,
    Table,
    Working,
    to_html,
    to_latex,
    to_markdown,
)
from treelab.core.export.document.notation import in_tex
from treelab.core.export.drawing import Box


def everywhere(text):
    """A document with the text in every place that can hold any."""
    equation = Equation(symbol="H(D₁)", formula="−2/5·log₂(2/5) − 3/5·log₂(3/5)", result="0.971")
    boxes = [Box(0, None, [], [text], "#ffffff", False), Box(1, 0, [text], [text, text], "#aabbcc", True)]
    blocks = [
        Heading(text),
        Paragraph(text),
        Question(1, text, Maths("H(D)")),
        Room(2),
        Table(Grid(text, [text, "n"], [[text, "1"], [text, "2"]], numbers={1}, marked={0})),
        PageBreak(),
        Working([Line.of(equation, text), GAP, Line(text, text)]),
        Drawing(boxes),
    ]
    return Document(text, blocks)


@pytest.mark.parametrize("ending", RENDERERS)
def test_every_block_is_written(ending):
    written = RENDERERS[ending](everywhere("晴"))
    assert written.count("晴") >= 15
    assert "0.971" in written


@pytest.mark.parametrize(
    ("notation", "tex"),
    [
        ("H(D₁₂) = −2/5·log₂(2/5)", r"H(D_{12}) = -\frac{2}{5}\cdot \log_{2}(\frac{2}{5})"),
        ("ΔMSE(D′, A) ≈ 1,728.8", r"\Delta \mathrm{MSE}(D', A) \approx 1{,}728.8"),
        ("1.5e-07 … (3 more)", r"1.5{\times}10^{-7} \dots \text{ (3 more)}"),
    ],
)
def test_notation_in_tex(notation, tex):
    assert in_tex(notation) == tex


def test_text_stays_text():
    text = r"<b>$x$ | \input{a} 5% *b*"
    document = everywhere(text)
    assert "<b>$" not in to_html(document)
    assert text in unescape(to_html(document))
    assert r"\input" not in to_latex(document)
    assert r"\<b\>\$x\$ \| \\input\{a\} 5% \*b\*" in to_markdown(document)


def test_chinese_fonts_are_asked_for_only_by_chinese():
    assert "ctex" in to_latex(everywhere("晴"))
    assert "ctex" not in to_latex(everywhere("sunny ≤ 3"))
