"""All that touches a terminal: the workbench and the command line. `explore` is its public Python interface."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["explore"]

if TYPE_CHECKING:
    from .exploring import explore
else:

    def __getattr__(name: str) -> object:
        """Import on first use: the command line starts without Textual, pandas and scikit-learn."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".exploring", __name__), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
