"""Saving and exporting a fitted estimator."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from sklearn.utils.validation import check_is_fitted

from ..base.errors import TreelabError
from ..base.files import write_bytes
from ..base.notes import Part
from ..experiment import model_file
from ..export import ExportRequest, export, format_for
from .fitted import Fitted
from .own_rows import own_rows


class Exporting(Fitted):
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file, which `load`, the command line and every later version of treelab read.

        Parameters
        ----------
        path : str or path
            The file to write, usually ending in .treelab. It holds no code.

        Examples
        --------
        >>> tree = TreeClassifier(algorithm="id3").fit(X, y)
        >>> tree.save("weather.treelab")
        >>> load("weather.treelab").predict(X.head(3)).tolist()
        ['no', 'no', 'yes']
        """
        check_is_fitted(self)
        model_file.save(self._saved, Path(path))

    def export(
        self,
        path: str | os.PathLike[str] | None = None,
        format: str | None = None,
        *,
        X: Any = None,
        y: Any = None,
        sample_weight: Any = None,
        groups: Any = None,
        **options: Any,
    ) -> str | None:
        """Write the model as a picture, a report, rules or code. With no path, return it as text.

        Parameters
        ----------
        path : str or path, optional
            The file to write. Its ending names the format, unless `format` does.
        format : str, optional
            png, svg, pdf, html, markdown, latex, text, rules, sql, python, json, dot or mermaid.
        X, y, sample_weight, groups : optional
            What `fit` was given. html, markdown and latex need these rows, and refuse any others.
        renames : dict, optional
            Other names to show for features and classes.
        depth : int, optional
            How deep a drawing goes.
        tree : int, optional
            One of a forest's trees, counted from 1.
        all_values : bool, default False
            Whether a report shows the values of columns that the model never uses.
        leaf, proba : bool, default False
            Whether SQL and Python also give the leaf's number, and each class's share.
        table, dialect, segment : optional
            For SQL: the table to select from, the engine, and the leaves whose rows alone are selected.

        Examples
        --------
        >>> tree = TreeClassifier(algorithm="id3").fit(X, y)
        >>> rules = tree.export(format="rules")
        >>> tree.export("tree.png", renames={"yes": "play", "no": "stay in"})
        >>> tree.export("report.html", X=X, y=y)
        """
        check_is_fitted(self)
        target = None if path is None else Path(path)
        implies_sql = options.get("dialect") is not None or options.get("segment") is not None
        form = format_for(format, target, implies_sql)
        if form.binary and target is None:
            raise TreelabError(f"{form.name} is not text, so it needs a path.")
        saved = self._saved
        request = ExportRequest(saved.model, reading=saved.choices.reading, label_type=saved.label_type, **options)
        notes: list[Part] = []
        if form.needs_rows:
            given = own_rows(self, X, y, sample_weight, groups)
            given.require_own("A report")
            request = replace(request, model=given.model, experiment=given.experiment)
            notes = given.notes
        result = export(request, form)
        for note in (*notes, *result.notes):
            warnings.warn(str(note), stacklevel=2)
        if target is None:
            return result.data.decode()
        write_bytes(target, result.data)
        return None
