"""Column names: giving them, and finding the column that a user means."""

import unicodedata
from collections.abc import Collection, Sequence
from functools import cached_property

from ..base.arrays import Ints
from ..base.errors import TreelabError, listing, unknown
from ..base.notes import Note
from .cells import Cells, Sheet
from .header_rows import NOTHING_DECLARED, Declarations
from .inference.blanks_and_levels import trim

MOST_COLUMNS = 100_000
# Into how many pieces its commas may cut one name.
MOST_PIECES = 6


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise TreelabError(f"the table has {columns:,} columns; treelab takes up to {MOST_COLUMNS:,}.")


def _holds_anything(cells: Cells) -> bool:
    # The first cells nearly always tell, and listing a long column is slow.
    return any(map(trim, cells.texts(0, 10))) or any(map(trim, cells.listed().distinct))


def distinct_names(given: list[str]) -> tuple[list[str], list[Note]]:
    """A name for each column, and a note on the names that had to be numbered."""
    # A made-up name must not take one that the file gives to a later column.
    reserved = set(given)
    if len(reserved) == len(given) and "" not in reserved:
        return list(given), []
    used: set[str] = set()
    names: list[str] = []
    numbered: list[str] = []
    for place, own in enumerate(given, 1):
        name = stem = own or f"c{place}"
        copy = 1
        while name in used or (name != own and name in reserved):
            copy += 1
            name = f"{stem}_{copy}"
        if copy > 1:
            numbered.append(name)
        used.add(name)
        names.append(name)
    if not numbered:
        return names, []
    return names, [Note(f"Names that stand twice are numbered: {listing(numbered)}", code="names-numbered")]


def sheet_name(given: str, names: list[str], noun: str = "sheet") -> str:
    """A sheet is given by its name or, if none has that name, by its number."""
    if given in names:
        return given
    by_number = {str(place): name for place, name in enumerate(names, 1)}
    if given not in by_number:
        raise unknown(noun, given, names)
    return by_number[given]


def name_columns(
    header: Sequence[str] | None,
    cells: Sequence[Cells],
    lines: Ints,
    notes: list[Note],
    declarations: Declarations = NOTHING_DECLARED,
) -> Sheet:
    """Trim the names, make them distinct, and drop the columns that have neither a name nor a value."""
    check_width(len(cells))
    given = [str(trim(name)) for name in header] if header else [""] * len(cells)
    kept = [i for i, name in enumerate(given) if name or _holds_anything(cells[i])]
    if not kept:
        raise TreelabError("the table has no columns.")
    if not header:
        # With no header a column is known by its place, so an empty one between others must keep that.
        kept = list(range(kept[0], kept[-1] + 1))
    names, renaming_notes = distinct_names([given[index] for index in kept])
    nameless = frozenset(place for place, index in enumerate(kept) if header and not given[index])
    name_at: dict[int | None, str] = dict(zip(kept, names, strict=True))

    def places_of(indices: Collection[int]) -> frozenset[int]:
        return frozenset(place for place, index in enumerate(kept) if index in indices) if indices else frozenset()

    return Sheet(
        names,
        cells if len(kept) == len(cells) else [cells[i] for i in kept],
        lines,
        notes + renaming_notes,
        header=header is not None,
        declared=places_of(declarations.categories),
        nameless=nameless,
        left_out=places_of(declarations.left_out),
        target=name_at.get(declarations.target),
        weight=name_at.get(declarations.weight),
    )


def _loose(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


class Names:
    """Finds a column by its exact name or, where only one fits, whatever its case and spacing."""

    def __init__(self, names: Sequence[str]) -> None:
        self.exact = {name: index for index, name in enumerate(names)}

    @cached_property
    def _by_loose_name(self) -> dict[str, int | None]:
        """None where several names differ only by case or spacing."""
        places: dict[str, int | None] = {}
        for name, index in self.exact.items():
            places[_loose(name)] = None if _loose(name) in places else index
        return places

    def get(self, name: str) -> int | None:
        return self.exact[name] if name in self.exact else self._by_loose_name.get(_loose(name))

    def find(self, name: str) -> int:
        if (index := self.get(name)) is None:
            raise unknown("column", name, self.exact)
        return index

    def among(self, pieces: Sequence[str]) -> set[int]:
        """As `find_all`, for a table that may lack some of the columns."""
        runs = (pieces[start : start + size] for start in range(len(pieces)) for size in range(1, MOST_PIECES + 1))
        return {index for run in runs if (index := self.get(",".join(run))) is not None}

    def find_all(self, pieces: Sequence[str]) -> list[int]:
        """Find names that were typed with commas between them, though a name may hold commas too."""
        found = []
        start = 0
        while start < len(pieces):
            ends = range(start + 1, min(len(pieces), start + MOST_PIECES) + 1)
            end = next((end for end in ends if self.get(",".join(pieces[start:end])) is not None), start + 1)
            found.append(self.find(",".join(pieces[start:end])))
            start = end
        return found
