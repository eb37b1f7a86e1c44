"""Which rivals' branches a derivation may name, though the tree never uses them.

`temperature` on the weather table has to be named, or its working cannot be followed. A column of people must not be.
So a rival is named only where everything says that it is a textbook's attribute; any other is worked out all the
same, with its branches going by number.
"""

import re

import numpy as np

from ...data.columns import Column, known
from ...data.dataset import Dataset

# The most rows of a table that is worked by hand.
TEXTBOOK_ROWS = 40
MOST_CATEGORIES = 5
# A textbook's attribute may have a rare category. Where more are held by one row alone, the column tells rows apart.
MOST_LONE_CATEGORIES = 1
LONGEST_CATEGORY = 16
HEADING_OF_PEOPLE = re.compile(
    r"name|person|people|who|user|owner|author|customer|client|patient|student|pupil|teacher|tutor|doctor|nurse"
    r"|employee|staff|manager|agent|seller|buyer|driver|member|contact|assignee|mail|phone|address|password|secret"
    r"|token|(\b|_)(by|rep|id|nom|nombre)(\b|_)|名|姓|人|员|員|者|师|師|医生|学生|客户|用户|电话|邮箱|地址",
    re.IGNORECASE,
)
# An address, a long number, or a name such as Ann Lee or A. Lee.
PERSONAL_VALUE = re.compile(r"@|\d{4}|[A-Z][a-z]*[.,]? [A-Z][a-z]")
# These name nobody, even under a heading such as `student`.
YES_AND_NO = {"yes", "no", "y", "n", "true", "false", "是", "否", "有", "无"}


def is_textbook_sized(dataset: Dataset) -> bool:
    return len(dataset) <= TEXTBOOK_ROWS


def _is_plain_attribute(column: Column) -> bool:
    levels = column.field.levels
    if not column.field.categorical or len(levels) > MOST_CATEGORIES:
        return False
    if {level.casefold() for level in levels} <= YES_AND_NO:
        return True
    if HEADING_OF_PEOPLE.search(column.name):
        return False
    if any(len(level) > LONGEST_CATEGORY or PERSONAL_VALUE.search(level) for level in levels):
        return False
    return bool(np.count_nonzero(np.bincount(known(column.values)) == 1) <= MOST_LONE_CATEGORIES)


def named_rivals(dataset: Dataset, unused: frozenset[int]) -> frozenset[int]:
    if not is_textbook_sized(dataset):
        return frozenset()
    return frozenset(feature for feature in unused if _is_plain_attribute(dataset.features[feature]))
