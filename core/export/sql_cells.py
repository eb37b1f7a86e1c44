"""What SQL can find out about a cell, whichever type an engine gave its column.

Every expression here must be valid in each engine for a column of any type, and must mean the same. So they go by
the cell's text, which every type has, and use only functions that all the engines share.
"""

from dataclasses import dataclass

from ..data.columns import ColumnKind, Field
from .sql_literals import name, string

DIGITS = "0123456789"
# A space, a tab and a no-break space.
PADDING = " \t\u00a0"
LARGEST_BIGINT = 2**63 - 1


@dataclass(frozen=True)
class Cell:
    field: Field

    @property
    def stored(self) -> str:
        """As the table holds it. Unqualified, SQLite would take a missing column for a string."""
        return f"t.{name(self.field.name)}"

    @property
    def text(self) -> str:
        """The name by which `as_text` is known to the other expressions."""
        return f"cell.{name(self.field.name)}"

    @property
    def as_text(self) -> str:
        text = f"CAST({self.stored} AS TEXT)"
        if self.field.kind is ColumnKind.DATE:
            text = f"REPLACE(REPLACE(REPLACE({text}, 'T', ' '), 'Z', ''), '+00:00', '')"
        text = f"TRIM({text}, {string(PADDING)})"
        return text if self.field.keep_case else f"LOWER({text})"

    @property
    def is_plain_number(self) -> str:
        """Whether the text is a sign, digits, a point and an exponent. SQLite would cast any other to 0, or in part."""
        text = self.text
        starts_with_digit = f"LTRIM(SUBSTR(LTRIM({text}, '+-.') || 'x', 1, 1), '{DIGITS}') = ''"
        exponent_mark = f"RTRIM(LTRIM(LTRIM({text}, '+-'), '{DIGITS}.'), '{DIGITS}')"
        parts = [starts_with_digit, f"{exponent_mark} IN ('', 'e', 'e+', 'e-')", f"{text} NOT LIKE '%.%.%'"]
        return "\n          AND ".join(parts)

    def _type_rewrites(self, literal: str) -> str:
        """DuckDB and PostgreSQL give a literal the type of the column beside it, and only text keeps its spelling."""
        typed_null = f"NULLIF({self.stored}, {self.stored})"
        return f"CAST(COALESCE({typed_null}, '{literal}') AS TEXT) <> '{literal}'"

    @property
    def has_date_type(self) -> str:
        """Never true in SQLite, which has no such type."""
        return self._type_rewrites("2000-1-1")

    @property
    def has_time_type(self) -> str:
        """A time or an interval. Never true in SQLite."""
        return self._type_rewrites("1:02")

    @property
    def is_not_text(self) -> str:
        """True for a number. For a column that is neither numbers nor text, the engine refuses the query."""
        # In SQLite a number is less than any text, once COALESCE has hidden its column's affinity.
        return f"(COALESCE({self.stored}, {self.stored}) < '+0' OR {self._type_rewrites('00')})"

    def refusal(self, fault: str) -> str:
        """A whole number whose evaluation stops the query.

        DuckDB and PostgreSQL fail to cast the message, and show it. SQLite casts it to 0, and then overflows.
        """
        message = string(f"treelab: {self.field.name} {fault}: ")
        return f"ABS(CAST({message} || {self.text} AS BIGINT) - {LARGEST_BIGINT} - 1)"

    def text_refusal(self, fault: str) -> str:
        return f"CAST({self.refusal(fault)} AS TEXT)"
