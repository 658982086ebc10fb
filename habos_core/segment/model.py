"""A fitted model: how to read a table, and which cluster each of its rows belongs to."""

import os
from collections import deque
from html import escape
from operator import attrgetter
from pathlib import Path
from typing import Any

import pandas as pd

from habos_core.errors import InputError, is_older
from habos_core.notices import counted, listed, warn
from habos_core.segment.model_json import ModelFile
from habos_core.segment.output.labels import index_of_rows
from habos_core.segment.output.names import Names, renamed
from habos_core.segment.output.ownership import check_replaceable, is_of_a_result, is_unedited
from habos_core.segment.predict.prediction import Prediction
from habos_core.tables.files.options import Reading
from habos_core.tables.files.read import Input
from habos_core.tables.files.writing import read_json, write_text
from habos_core.validation import validated

PICKLE_VERSION = 3  # also of a Clustering


class Model:
    """Labels new rows. It comes from `cluster_table` or `load_model`, and holds no training row.

    Attributes
    ----------
    n_clusters : int
    columns : list of str
        What was clustered.
    names : list of str or None
        The clusters' names, once some are given.

    Examples
    --------
    >>> import pandas as pd
    >>> from habos_core import cluster_table
    >>> pets = pd.DataFrame({"says": ["woof", "meow"] * 20, "eats": ["bones", "fish"] * 20})
    >>> model = cluster_table(pets).model
    >>> model
    A model of 2 clusters in 2 columns: 'says', 'eats'
    >>> model.predict(pd.DataFrame({"eats": ["Fish"], "says": ["meow"]}, ["Tom"])).cluster
    Tom    0
    Name: cluster, dtype: int64
    """

    __module__ = "habos_core"  # so that a pickle survives a move of this file

    def __init__(self, stored: ModelFile) -> None:
        self._stored, self._posterior = stored, stored.posterior.posterior()
        self.n_clusters, self.columns = stored.posterior.n_clusters, list(stored.table.features)
        self.names = stored.names

    def predict(
        self, source: Input, *, probabilities: bool = False, force: bool = False, **options: Any
    ) -> pd.DataFrame:
        """Label each row. Columns are matched by name, and categories by value.

        A category never seen counts as missing, and so does a column that is lacking, each with a
        warning. A row with no answer gets -1.

        Parameters
        ----------
        source : path or DataFrame
        probabilities : bool
            Add the probability of every cluster: `probability_0` and so on.
        force : bool
            Only warn of a column that is in another unit or on a reversed scale.
        **options
            How the file is saved, as for `read_table`. Cells mean what they meant in the fit.

        Returns
        -------
        DataFrame
            The columns of labels.csv. A DataFrame's index is kept, and takes the place of `row`.

        Raises
        ------
        InputError
            If a column's unit has changed, or its scale is reversed against the other columns.
        """
        prediction = self._prediction(source, options)
        labels = pd.concat(prediction.blocks(probabilities, force), ignore_index=True)
        for notice in filter(attrgetter("is_warning"), prediction.notices):
            warn(notice)
        if isinstance(source, pd.DataFrame):
            index = index_of_rows(source, labels["row"].to_numpy())
            return labels.drop(columns="row").set_axis(index)
        return labels

    def shares(
        self, source: Input, *, weight: str | None = None, force: bool = False, **options: Any
    ) -> pd.DataFrame:
        """Each cluster's share among new rows, beside its share in the fit.

        Parameters
        ----------
        source : path or DataFrame
        weight : str, optional
            The column of the rows' weights.
        force, **options
            As for `predict`.

        Returns
        -------
        DataFrame of shape (n_clusters, 6)
            `cluster`, `fit_share`, `share`, the `low` and `high` ends of its 95% interval, and
            `change`: "up" or "down" where the difference is beyond chance, and else missing.
        """
        prediction = self._prediction(source, options, weight)
        deque(prediction.blocks(False, force), maxlen=0)
        table, notices = prediction.shares()
        if table.empty:
            raise InputError("there are no shares: no row has both an answer and a weight above 0")
        for notice in (*filter(attrgetter("is_warning"), prediction.notices), *notices):
            warn(notice)
        return table

    def _prediction(
        self, source: Input, options: dict[str, Any], weight: str | None = None
    ) -> Prediction:
        reading = validated(Reading, options, "wrong options")
        return Prediction(self._stored, self._posterior, source, reading, weight)

    def rename(self, names: Names) -> "Model":
        """A copy whose `predict` adds `cluster_name`, from a list or a dict by cluster number."""
        every = renamed(self.names, names, self.n_clusters)
        return Model(self._stored.model_copy(update={"names": every}))

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the model as JSON, for `load_model` and `habos predict`.

        Parameters
        ----------
        path : path
        force : bool
            Also replace a file that is no model, or a result's file that was edited.
        """
        check_replaceable([Path(path)], _is_replaceable, force)
        write_text(Path(path), self._stored.text())

    def __getstate__(self) -> dict[str, Any]:
        return {"version": PICKLE_VERSION, "content": self._stored.content()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if is_older(state.get("version", 0), PICKLE_VERSION, "Model"):
            from habos_core.migrations.results import model_state

            state = model_state(state)
        vars(self).update(vars(Model(ModelFile.model_validate(state["content"]))))

    def __repr__(self) -> str:
        size = f"{counted(self.n_clusters, 'cluster')} in {counted(len(self.columns), 'column')}"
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


def _is_replaceable(path: Path) -> bool:
    """Outside a result's folder there is no stored hash, so any model is."""
    return read_json(path)["format"] == "habos model" and (
        is_unedited(path) or not is_of_a_result(path)
    )
