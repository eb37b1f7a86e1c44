"""What a column can be to a model, and the guesses at that from its name and values."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, StrEnum

import numpy as np

from ..base.arrays import Array
from ..base.notes import Note, Setting
from ..data.columns import Column, ColumnKind, all_whole, known

TARGET_NAMES = ("target", "label", "survived", "churn", "outcome", "species", "class")
CLASS_NAMES = ("label", "class", "species")
# The look-behinds spare ordinary words that end in "id": paid, acid, valid, grid, bid, fluid and so on.
IDENTIFIER_NAME = re.compile(
    r"(?<!pa)(?<!ac)(?<!val)(?<!gr)(?<!\bb)(?<!_b)(?<!flu)(?<!liqu)(?<!sol)(?<!lip)(?<!\bm)(?<!hum)id$"
    r"|^id[\W_]|(^|[\W_])(no|nr|key|index|idx|row|serial)\.?$|^#$|^unnamed: 0$|编号|序号|編號|学号|番号",
    re.IGNORECASE,
)
FEW_CLASSES = 10


class Role(Enum):
    """What a column is used for, or else why it is set aside."""

    FEATURE = "feature"
    TARGET = "target"
    WEIGHT = "weight"
    EXPOSURE = "exposure"
    COUNT = "count"
    GROUP = "group"
    TIME = "time"
    MARKER = "hold-out marker"
    # Set aside by the user.
    IGNORED = "ignored"
    NOT_CHOSEN = "not chosen"
    # Set aside by a guess.
    EMPTY = "empty"
    IDENTIFIER = "identifier"
    ALL_DIFFERENT = "differs in every row"
    FREE_TEXT = "free text"
    ROW_COUNTER = "row counter"
    DECLARED_NO_FEATURE = "as the file declares"

    @property
    def is_used(self) -> bool:
        return self.bars_a_feature or self in (Role.FEATURE, Role.GROUP, Role.TIME)

    @property
    def bars_a_feature(self) -> bool:
        return self in (Role.TARGET, Role.WEIGHT, Role.EXPOSURE, Role.COUNT, Role.MARKER)

    @property
    def is_set_aside_by_user(self) -> bool:
        return self in (Role.IGNORED, Role.NOT_CHOSEN)

    @property
    def is_set_aside_by_guess(self) -> bool:
        return not self.is_used and not self.is_set_aside_by_user

    @property
    def note(self) -> Note:
        """The role in a few words."""
        code = self.name.lower().replace("_", "-")
        if self is Role.NOT_CHOSEN:
            return Note("not in ", Setting("features"), code=code)
        return Note(self.value, code=code)


class WhyTarget(StrEnum):
    GIVEN = "as given"
    DECLARED = "as the file declares"
    USUAL_NAME = "a usual name for a target"
    LAST_USABLE = "the last usable column"


def _counts_rows(values: Array) -> bool:
    """Whether whole numbers run 1, 2, 3 …. In a short table, a run from elsewhere may be ages or years."""
    rows = len(values)
    first, last = values[0].item(), values[-1].item()
    if rows <= 2 or (first not in (0, 1) and rows <= 200):
        return False
    return bool(last - first == rows - 1 and (np.diff(values) == 1).all())


def _cannot_number_rows(column: Column) -> bool:
    """Whether the extent alone shows a fraction, or too few whole numbers for each row to have its own."""
    extent = column.field.extent
    if extent is None or extent.ends is None:
        return False
    low, high = extent.ends
    return extent.shows_a_fraction or high - low + 1 < round(len(column.values) * (1 - extent.blank_share))


def guess_role(column: Column, is_row_names: bool) -> Role:
    """A feature, unless the column could only tell rows apart. Row names stand first, under an empty header cell."""
    if _cannot_number_rows(column):
        return Role.FEATURE
    values = known(column.values)
    rows = len(values)
    if not rows:
        return Role.EMPTY
    if column.field.ordered:
        return Role.FEATURE
    named_as_identifier = rows > 1 and (is_row_names or bool(IDENTIFIER_NAME.search(column.name)))
    if column.field.categorical:
        if column.distinct == rows and named_as_identifier:
            return Role.IDENTIFIER
        if column.distinct == rows and rows >= 8:
            return Role.ALL_DIFFERENT
        if column.distinct > 20 and rows < 10 * column.distinct:
            return Role.FREE_TEXT
        return Role.FEATURE
    if column.field.kind is ColumnKind.DATE or column.field.clock or not all_whole(values):
        return Role.FEATURE
    if named_as_identifier and column.distinct == rows:
        return Role.IDENTIFIER
    return Role.ROW_COUNTER if _counts_rows(values) else Role.FEATURE


def guess_target(names: Sequence[str], roles: Sequence[Role], taken: Collection[int]) -> tuple[int, WhyTarget]:
    """`taken` holds the columns that the user has named for something else."""
    free = [index for index in range(len(names)) if index not in taken] or list(range(len(names)))
    for usual in TARGET_NAMES:
        for index in free:
            if names[index].lower() == usual and roles[index] is not Role.EMPTY:
                return index, WhyTarget.USUAL_NAME
    usable = [index for index in free if roles[index] is Role.FEATURE] or free
    return usable[-1], WhyTarget.LAST_USABLE


def holds_classes(target: Column) -> bool:
    """Whether a target is to be classified: anything but numbers, or a few whole numbers that recur."""
    if target.field.kind is not ColumnKind.NUMERIC:
        return True
    values = known(target.values)
    # A limit such as >2 stands just beside its whole number.
    limits = [value for _, value in target.field.limits]
    if not all_whole(values[~np.isin(values, limits)] if limits else values):
        return False
    distinct = target.distinct
    if target.name.lower() in CLASS_NAMES and len(values) >= 10 * distinct:
        return True
    return distinct <= FEW_CLASSES and (distinct < len(values) or distinct <= 3)
