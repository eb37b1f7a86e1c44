"""How an estimator shows in a notebook: its picture, and the step-through."""

import warnings
from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any

from sklearn import get_config

from ..export import ExportRequest
from ..export.markup import quoted
from ..export.picture import as_picture, svg_element
from ..export.steps import MOST_SPLITS, StepThrough
from .fitted import Fitted
from .own_rows import own_rows


def _as_image(svg: str, description: str) -> str:
    """A notebook that is not trusted loses an `svg` element, and keeps an image. No theme can restyle one."""
    source = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
    return f'<img src="{source}" alt="{quoted(description)}" style="max-width: 100%">'


class NotebookMixin(Fitted):
    """A fitted tree shows as its picture. A forest, or an estimator that is not fitted, shows its parameters."""

    def _shows_picture(self) -> bool:
        is_one_tree = hasattr(self, "model_") and len(self.model_.trees) == 1
        return is_one_tree and get_config()["display"] == "diagram"

    def _picture_bundle(self) -> dict[str, str]:
        request = ExportRequest(self.model_)
        svg = svg_element(as_picture("svg", request))
        # Front ends prefer HTML, so the picture has to be there too.
        return {"text/plain": repr(self), "text/html": _as_image(svg, request.heading), "image/svg+xml": svg}

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if self._shows_picture():
            return self._picture_bundle()
        return dict(super()._repr_mimebundle_(**options))

    @property
    def _repr_html_(self) -> Callable[[], str]:
        """For front ends that read no bundle. A property, as in scikit-learn, whose text display has none."""
        if self._shows_picture():
            return lambda: self._picture_bundle()["text/html"]
        parameters: Callable[[], str] = super()._repr_html_
        return parameters

    def step_through(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        *,
        max_splits: int = MOST_SPLITS,
        renames: Mapping[str, str] | None = None,
        all_values: bool = False,
    ) -> StepThrough:
        """The tree's growth and pruning, step by step, with each step's gain table and working.

        It shows in a notebook, and its `save` writes one HTML file that needs no server. A forest has none.

        Parameters
        ----------
        X, y, sample_weight, groups
            What `fit` was given. Other rows are refused.
        max_splits : int, default 20
            How many splits get a step. If the tree grew by more, the last step sums up the rest and the pruning.
        renames : dict, optional
            Other names to show for features and classes.
        all_values : bool, default False
            Whether to show the values of columns that the finished tree never uses. They may be such as people's
            names, so by default only the plain attributes of a textbook's table are shown.

        Examples
        --------
        >>> tree = TreeClassifier(algorithm="id3").fit(X, y)
        >>> tree.step_through(X, y)
        <Decision tree for play, step by step. ...>
        >>> tree.step_through(X, y).save("steps.html")
        """
        given = own_rows(self, X, y, sample_weight, groups)
        given.require_own("The step-through")
        for note in given.notes:
            warnings.warn(str(note), stacklevel=2)
        request = ExportRequest(given.model, renames=renames or {}, experiment=given.experiment, all_values=all_values)
        return StepThrough.of(request, max_splits)
