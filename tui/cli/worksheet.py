"""treelab worksheet"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from ...core.base.errors import TreelabError, listing
from ...core.base.files import write_bytes
from ...core.base.notes import Note
from ...core.experiment.experiment import Experiment
from ...core.export.document import RENDERERS, Document
from ...core.homework import papers
from ...core.homework.exercise import Exercise, as_it_stands
from ...core.homework.variants import check_count, draw_variants
from ...core.settings.choices import Choices
from .flags import Given, TableFile, command
from .output import print_notes
from .replacing import Force, check_export_output
from .running import watched

# In a file's name, it stands for the variant's number.
NUMBER = "{n}"


@dataclass(frozen=True)
class Output:
    path: Path
    compose: Callable[[Sequence[Exercise]], Document]
    # The exercises that it holds.
    part: slice


def _outputs(path: Path, compose: Callable[[Sequence[Exercise]], Document], count: int) -> list[Output]:
    if path.suffix.lower() not in RENDERERS:
        raise TreelabError(f"The ending of {path.name} names no format. Use one of: {listing([*RENDERERS])}.")
    if NUMBER not in path.name:
        return [Output(path, compose, slice(count))]
    names = [path.name.replace(NUMBER, str(place + 1).zfill(len(str(count)))) for place in range(count)]
    return [Output(path.with_name(name), compose, slice(place, place + 1)) for place, name in enumerate(names)]


def _require_apart(outputs: Sequence[Output]) -> None:
    """Some file systems take no notice of case, and there the key would land on the sheet."""
    seen = set()
    for output in outputs:
        place = os.path.realpath(output.path).casefold()
        if place in seen:
            raise TreelabError(f"{output.path} would be both the sheet and the key. Give each a name of its own.")
        seen.add(place)


@command("Reading", "Columns", "Algorithm", "Size", "Pruning")
def worksheet(
    file: TableFile,
    given: Given,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="SHEET", help="The exercise, as .md, .tex or .html.", readable=False),
    ],
    key: Annotated[Path, typer.Option("--key", metavar="KEY", help="Its worked answers, likewise.", readable=False)],
    variants: Annotated[
        int | None,
        typer.Option(
            "--variants",
            metavar="N",
            help=f"Draw a small table for each of N students. {NUMBER} in a file's name gives each a file of its own.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option("--seed", metavar="N", help="The seed of the variants and the new row.")] = 0,
    force: Force = False,
) -> None:
    """Write an exercise to work by hand, and its key.

    Example: treelab worksheet sample:titanic --algorithm id3 --variants 30 -o sheets.html --key keys.html
    """
    if variants is not None:
        check_count(variants)
    outputs = [*_outputs(output, papers.sheet, variants or 1), *_outputs(key, papers.key, variants or 1)]
    _require_apart(outputs)

    def work() -> list[Note]:
        experiment = Experiment.open(file, Choices().changed({**given, "seed": seed}))
        for each in outputs:
            check_export_output(each.path, experiment.inputs, force)
        notes = [*experiment.notes, *experiment.roles.guesses]
        if variants is None:
            exercises = [as_it_stands(experiment.train, experiment.choices.settings)]
        else:
            drawn = draw_variants(experiment.train, experiment.choices, variants)
            exercises = drawn.exercises
            notes += drawn.notes
        # All are composed before any is written, so that a failure leaves no new sheet beside an old key.
        texts = [RENDERERS[each.path.suffix.lower()](each.compose(exercises[each.part])) for each in outputs]
        for each, text in zip(outputs, texts, strict=True):
            write_bytes(each.path, text.encode())
        return notes

    print_notes(watched(work))
