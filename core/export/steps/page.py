"""The step-through by itself: for a notebook's cell, or as one file."""

import os
import uuid
from dataclasses import dataclass, replace
from pathlib import Path

from ...base.errors import TreelabError
from ...base.files import write_bytes
from ...base.notes import Setting
from ...base.options import is_whole
from ...explain.labels import MOST_LEVELS_DRAWN
from ..derivation.disclosure import named_rivals
from ..markup import HEAD, quoted, text_element
from ..request import ExportRequest
from ..tree_figure import title_of
from .player import Player
from .story import Story

# The only script, which nothing else needs: it lets the mouse drag along the slider.
DRAGGING = (
    "const mark = event.target;"
    " if (event.buttons === 1 && mark.matches('.steps > input')) { mark.click(); mark.focus(); }"
)
PAGE_STYLE = "body { font-family: system-ui, sans-serif; max-width: 80rem; margin: 1rem auto; padding: 0 1rem; }"


@dataclass(frozen=True, eq=False, repr=False)
class StepThrough:
    """A tree's growth and pruning, step by step. It shows in a notebook, and `save` writes it as one HTML file."""

    title: str
    _player: Player

    @classmethod
    def of(cls, request: ExportRequest, max_splits: int) -> "StepThrough":
        if not is_whole(max_splits) or max_splits < 1:
            raise TreelabError(Setting("max_splits"), " must be a whole number, 1 or more.", code="bad-max-splits")
        if request.model.settings.forest:
            # Even a forest of one tree grew on a sample, whose gains are not those of all the rows.
            raise TreelabError(
                "The step-through explains a single tree, and this model is a forest.", code="needs-one-tree"
            )
        training_set = request.explained("The step-through").training_set
        named = named_rivals(training_set.dataset, request.withheld)
        words = replace(request.words(MOST_LEVELS_DRAWN), withheld=request.withheld - named)
        story = Story(words, training_set, request.model, max_splits)
        return cls(f"{title_of(request)}, step by step", Player.of(story))

    def __repr__(self) -> str:
        return f"<{self.title}. Show it in a notebook, or write it to a file with .save('steps.html').>"

    def _element(self, name: str) -> str:
        return f'<div onpointermove="{quoted(DRAGGING)}">{self._player.html(name)}</div>'

    def _repr_html_(self) -> str:
        # A new name each time, since a notebook may show even the same one twice.
        return self._element(f"step-{uuid.uuid4().hex[:8]}")

    def to_html(self) -> str:
        """The whole page that `save` writes."""
        head = f"{HEAD}{text_element('title', self.title)}<style>{PAGE_STYLE}</style></head>"
        return f"{head}<body>{text_element('h2', self.title)}\n{self._element('step')}</body></html>\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file, which needs no server, no network and no other file.

        Parameters
        ----------
        path : str or path
            The file to write, usually ending in .html.

        Examples
        --------
        >>> tree.step_through(X, y).save("steps.html")
        """
        write_bytes(Path(path), self.to_html().encode())
