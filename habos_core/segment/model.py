"""A fitted model: how to read a table, and which cluster each of its rows belongs to."""

import os
import warnings
from collections import Counter
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from habos_core.io.files import write_text
from habos_core.io.options import Reading
from habos_core.io.source import listed
from habos_core.runtime import progress
from habos_core.runtime.validation import validated
from habos_core.schema.apply import read_batches
from habos_core.segment.labels_file import assigned_blocks
from habos_core.segment.model_file import ModelFile

PathOrFrame: TypeAlias = str | os.PathLike[str] | pd.DataFrame


class Model:
    """Labels new rows. It comes from `cluster_table` or `load_model`, and holds no training row.

    Attributes
    ----------
    n_clusters : int
    columns : list of str
        What was clustered.

    Examples
    --------
    >>> import pandas as pd
    >>> from habos_core import cluster_table
    >>> pets = pd.DataFrame({"says": ["woof", "meow"] * 20, "eats": ["bones", "fish"] * 20})
    >>> model = cluster_table(pets).model
    >>> model
    A model of 2 cluster(s) in 2 column(s): 'says', 'eats'
    >>> model.predict(pd.DataFrame({"eats": ["Fish"], "says": ["meow"]}, ["Tom"])).cluster
    Tom    0
    Name: cluster, dtype: int64
    """

    def __init__(self, stored: ModelFile) -> None:
        self._stored, self._posterior = stored, stored.posterior.posterior()
        self.n_clusters, self.columns = stored.posterior.n_clusters, list(stored.table.features)

    def predict(self, source: PathOrFrame, **options: Any) -> pd.DataFrame:
        """Label each row. Columns are matched by name, and categories by value.

        Parameters
        ----------
        source : path or DataFrame
        **options
            How the file is saved, as for `read_table`. Cells mean what they meant in the fit.

        Returns
        -------
        DataFrame
            The columns of labels.csv. A DataFrame's index is kept, and takes the place of `row`.
        """
        prediction = Prediction(self, source, options)
        labels = pd.concat(prediction.blocks(), ignore_index=True)
        for warning in prediction.warnings():
            warnings.warn(warning, stacklevel=2)
        if isinstance(source, pd.DataFrame):
            return labels.drop(columns="row").set_axis(source.index)
        return labels

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, for `load_model` and `habos predict`."""
        write_text(Path(path), self._stored.text())

    def __repr__(self) -> str:
        size = f"{self.n_clusters:,} cluster(s) in {len(self.columns):,} column(s)"
        return f"A model of {size}: {listed(self.columns)}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(repr(self))}</p>"


def load_model(path: str | os.PathLike[str]) -> Model:
    """Open a model.json of this or any earlier version.

    Parameters
    ----------
    path : path
        A file that `habos cluster`, `Clustering.save` or `Model.save` wrote.

    Returns
    -------
    Model

    Examples
    --------
    >>> from habos_core import load_model
    >>> load_model("nowhere.json")
    Traceback (most recent call last):
    habos_core.errors.InputError: cannot read nowhere.json: No such file or directory
    """
    return Model(ModelFile.read(Path(path)))


class Prediction:
    """One pass over a source, a block of rows at a time, which keeps count of what it met."""

    def __init__(self, model: Model, source: PathOrFrame, options: dict[str, Any]) -> None:
        self._model, self._source = model, source
        self._reading = validated(Reading, options, "wrong options")
        self._unknown: Counter[str] = Counter()
        self.notes: list[str] = []
        self.rows = 0

    def blocks(self) -> Iterator[pd.DataFrame]:
        for batch in read_batches(self._source, self._model._stored.table, self._reading):
            self.notes += [note for note in batch.notes if note not in self.notes]
            self._unknown += Counter(batch.unknown)
            self.rows += len(batch.rows)
            yield from assigned_blocks(batch, self._model._posterior)
            progress.advance("Labelling", batch.share_done)

    def warnings(self) -> list[str]:
        cells = f"{self._unknown.total():,} cell(s) of {listed(self._unknown)}"
        return [f"{cells} hold a category never seen: taken as missing."] if self._unknown else []
