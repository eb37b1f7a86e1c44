"""How an estimator shows in a notebook."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

from sklearn import get_config
from sklearn.base import BaseEstimator

from ..export import ExportRequest
from ..export.markup import quoted
from ..export.picture import as_picture, svg_element
from ..models.model import Model


def _as_image(svg: str, description: str) -> str:
    """A notebook that is not trusted loses an `svg` element, and keeps an image. No theme can restyle one."""
    source = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
    return f'<img src="{source}" alt="{quoted(description)}" style="max-width: 100%">'


class NotebookMixin(BaseEstimator):  # type: ignore[misc]
    """A fitted tree shows as its picture. A forest, or an estimator that is not fitted, shows its parameters."""

    model_: Model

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
