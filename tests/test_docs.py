"""The docs' commands and examples run, and their tables and links agree with the product."""

import re
import shlex
import shutil

import pytest
from making import ROOT, output_of
from treelab.core.export import FORMATS
from treelab.core.settings.choices import OPTIONS
from treelab.tui.cli.naming import flag_of
from treelab.tui.keys import KEYS, PANEL_KEYS, TABLE_KEYS

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def text_of(name):
    return PAGES[name].read_text("utf-8")


def anchor_of(heading):
    """As GitHub makes it: lower case, without punctuation, and with hyphens for spaces."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def blocks(name):
    return re.findall(r"^```(sh|python)\n(.*?)^```", text_of(name), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name)])
def test_examples_run(name, capsys, tmp_path):
    shutil.copytree(ROOT / "sample_data", "sample_data")
    for language, code in blocks(name):
        if language == "python":
            exec(code, {})
            assert capsys.readouterr().out
            continue
        for line in code.splitlines():
            arguments = shlex.split(line)[1:]
            printed = output_of(*arguments)
            assert (tmp_path / arguments[-1]).stat().st_size if "-o" in arguments else printed


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text_of(name)):
        target = PAGES[name].parent / (file or name)
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
        assert not anchor or anchor in map(anchor_of, headings)


def test_every_key_option_and_format_is_listed():
    assert all(f"`{key.shown}` | {key.about} |" in text_of("keys.md") for key in KEYS + TABLE_KEYS)
    assert all(f"`{key}` | {about} |" in text_of("keys.md") for key, about in PANEL_KEYS)
    assert all(f"`{flag_of(option.name)}`" in text_of("commands.md") for option in OPTIONS.values())
    assert all(f"`{name}`" in text_of("formats.md") for name in FORMATS)
