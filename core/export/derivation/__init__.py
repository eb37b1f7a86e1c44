"""The whole derivation of a tree, node by node, as a textbook would set it out."""

from collections.abc import Callable

from ..document import Document
from ..request import Export, ExportRequest
from .chapters import derivation

__all__ = ["as_derivation", "derivation"]


def as_derivation(render: Callable[[Document], str], request: ExportRequest) -> Export:
    document, notes = derivation(request)
    return Export(render(document).encode(), notes)
