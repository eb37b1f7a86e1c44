"""A sheet's columns, each made only when it is asked for. A tree may use five columns of thousands."""

from collections.abc import Callable, Iterator, Sequence
from typing import overload

from .cells import Cells


class LazyCells(Sequence[Cells]):
    def __init__(self, width: int, make: Callable[[int], Cells]) -> None:
        self._places = range(width)
        self._make = make
        self._made: dict[int, Cells] = {}

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Cells]:
        return (self[place] for place in self._places)

    @overload
    def __getitem__(self, index: int) -> Cells: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Cells]: ...

    def __getitem__(self, index: int | slice) -> Cells | Sequence[Cells]:
        if isinstance(index, slice):
            return [self[place] for place in self._places[index]]
        if index not in self._made:
            self._made[index] = self._make(self._places[index])
        return self._made[index]
