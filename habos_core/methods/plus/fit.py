"""HABOS+ from a table to its labels: encode, fit each k on a sample, choose, refine on all rows."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from habos_core.errors import InputError
from habos_core.methods.base import check_cluster_counts, check_level
from habos_core.methods.encoding.distinct import take
from habos_core.methods.encoding.inputs import Table, as_table
from habos_core.methods.encoding.items import STAGE
from habos_core.methods.labels import LEFT_OUT
from habos_core.methods.plus import notices
from habos_core.methods.plus.choice import score_levels, verdict
from habos_core.methods.plus.em import m_step
from habos_core.methods.plus.final import Scores, on_all_rows, sample_scores, to_posterior
from habos_core.methods.plus.kinds import check_kinds
from habos_core.methods.plus.likelihood import count_parameters, maximise
from habos_core.methods.plus.posterior import Posterior
from habos_core.methods.plus.prepare import prepare, search_sample
from habos_core.methods.plus.response_style import style_doubts
from habos_core.methods.plus.search import Search
from habos_core.methods.plus.small_cluster import find_founders, lowering_of_score
from habos_core.methods.plus.table import EncodedTable, Sample, draw_sample
from habos_core.methods.runtime import progress
from habos_core.methods.runtime.cached import cached_property
from habos_core.notices import warn

DEFAULT_MAX_CLUSTERS = 20
ENCODING_PASSES, REFINING_PASSES = 24, 9  # the usual numbers, for the estimate of the time left

_thread_pools = cache(ThreadpoolController)


def _one_blas_thread() -> Any:
    """BLAS rounds differently with more threads, which could change a label."""
    return _thread_pools().limit(limits=1, user_api="blas")


def check_parameters(
    n_clusters: int | None, max_clusters: int | None, kinds: Any, response_style: str
) -> None:
    check_cluster_counts(n_clusters, max_clusters)
    check_kinds(kinds)
    if response_style not in ("keep", "remove"):
        raise InputError(f"response_style must be 'keep' or 'remove', not {response_style!r}")


class Fit:
    """What `HABOSPlus` learns from a table; it describes the arguments and the attributes.

    The commands use this directly, as importing scikit-learn takes longer than a small job.
    """

    # Of a pickle that stored its fits at other k: its sample, the items held, memberships by k.
    stored_fits: tuple[EncodedTable, np.ndarray, dict[int, np.ndarray]] | None = None

    def __init__(
        self,
        X: Any,
        sample_weight: Any = None,
        *,
        n_clusters: int | None = None,
        max_clusters: int | None = None,
        kinds: str | Mapping[Any, str] | None = None,
        response_style: str = "keep",
    ) -> None:
        check_parameters(n_clusters, max_clusters, kinds, response_style)
        self.max_clusters = max_clusters or DEFAULT_MAX_CLUSTERS
        with progress.in_passes(STAGE, ENCODING_PASSES), _one_blas_thread():
            X, removes_style = as_table(X), response_style == "remove"
            prepared = prepare(X, sample_weight, kinds, removes_style, self.max_clusters)
        self.table, self.position, self.standardiser, self.sample, self._answers, doubts = prepared
        check_level(n_clusters or 1, len(self.table))
        k = n_clusters or int(self.scores_.idxmin())
        if not n_clusters and k == self.max_clusters < len(self.table):
            doubts.append(notices.HighestKChosen(k))
        self.posterior, labels = self._fit_at(k, may_add=not n_clusters)
        self.labels_, self.n_clusters_ = self._of_all_rows(labels), len(self.posterior.label)
        self.history_ = np.array(self.search.fit_at(min(k, len(self.sample.rows))).history)
        if not removes_style:
            is_long = bool(self.standardiser and self.standardiser.ratings)
            doubts += style_doubts(X, self.table, self.position, labels, is_long)
        for doubt in doubts:
            warn(doubt, stacklevel=3)

    @cached_property
    def sample(self) -> Sample:
        return search_sample(self.table, self.max_clusters)

    @cached_property
    def search(self) -> Search:
        with _one_blas_thread():
            return Search(self.sample, self.max_clusters)

    @cached_property
    def scores_(self) -> pd.Series:
        """With `n_clusters` given, the other k are fitted only when this is read."""
        with _one_blas_thread():
            return score_levels(self.search, range(1, self.search.top + 1))

    @cached_property
    def structure_(self) -> str:
        with _one_blas_thread():
            return verdict(self.search, int(self.scores_.idxmin()))

    def cut(self, k: int) -> np.ndarray:
        check_level(k, len(self.table))
        if k == self.n_clusters_:
            return self.labels_.copy()
        return self._of_all_rows(self._fit_at(k)[1])

    def sample_posterior(self, k: int, converged: bool = False) -> Posterior:
        """The search's fit at k, which is quick as it reads only the sample.

        If `converged`, EM goes on to the tolerance that `cut` uses.
        """
        check_level(k, len(self.table))
        if k == self.n_clusters_:
            return self.posterior
        with _one_blas_thread():
            scores, _ = sample_scores(self._search_reaching(k), k, converged)
        return to_posterior(scores, *scores.winners(), self.standardiser)[0]

    def fit_table(self) -> pd.DataFrame:
        """By k, the maximum-likelihood model's `log_likelihood`, `parameters`, `aic` and `bic`.

        They are those of the sampled `rows`, with every category as a nominal one.
        """
        table, search = self._answers, self.search
        with _one_blas_thread():
            if self.standardiser and self.standardiser.ratings:  # the search saw other columns
                search = Search(draw_sample(table, len(table)), search.top)
                maxima = search.maxima or maximise(table, search.top, search.tree_cut)
            else:
                fits = search.fits(range(1, search.top + 1))
                maxima = search.maxima or maximise(table, len(fits), lambda k: fits[k - 1][0])
        ks, rows = pd.RangeIndex(1, len(maxima) + 1, name="k"), table.weights.sum()
        # A model with one more class can leave it empty, so it fits at least as well.
        fit = np.maximum.accumulate([each.log_likelihood for each in maxima])
        parameters = np.array([count_parameters(table, k) for k in ks])
        criteria = {"aic": 2 * parameters - 2 * fit, "bic": np.log(rows) * parameters - 2 * fit}
        return pd.DataFrame(
            {"log_likelihood": fit, "parameters": parameters, **criteria, "rows": rows}, ks
        )

    def _search_reaching(self, k: int) -> Search:
        if k <= len(self.sample.rows):
            return self.search
        return Search(draw_sample(self.table, 2 * k), 1)

    def _scores_at(self, k: int) -> Scores:
        if self.stored_fits and k in self.stored_fits[2]:
            sample, held, memberships = self.stored_fits
            scores = on_all_rows(self.table, held, Scores.of(m_step(sample, memberships[k])))
            return scores.refined() if len(sample) < len(self.table) else scores
        search = self._search_reaching(k)
        found, can_gain = sample_scores(search, k, converged=True)
        scores = on_all_rows(self.table, search.sample.held, found)
        return scores.refined() if can_gain and len(found.table) < len(self.table) else scores

    def _fit_at(self, k: int, may_add: bool = False) -> tuple[Posterior, np.ndarray]:
        """The posterior, and the distinct rows' labels.

        Rows that fit badly offer the start of a small cluster that the search missed. If that
        lowers the score, it is added where `may_add`, and otherwise it replaces one of the k.
        """
        table = self.table
        with _one_blas_thread(), progress.in_passes("Refining", REFINING_PASSES):
            scores = self._scores_at(k)
            components, fit = scores.winners()
            while may_add and k < min(self.max_clusters, len(table)):
                if (founders := find_founders(table, fit)) is None:
                    break
                rival = scores.refined(founders)
                if (lowering := lowering_of_score(scores, rival)) <= 0:
                    break
                self.scores_.loc[k + 1], self.structure_ = self.scores_[k] - lowering, "groups"
                scores, (components, fit), k = rival, rival.winners(), k + 1
            if not may_add and k > 1 and (founders := find_founders(table, fit)) is not None:
                rival = self._scores_at(k - 1).refined(founders)
                if lowering_of_score(scores, rival) > 0:
                    scores, (components, fit) = rival, rival.winners()
            return to_posterior(scores, components, fit, self.standardiser)

    def _of_all_rows(self, labels: np.ndarray) -> np.ndarray:
        return take(np.append(labels, labels.dtype.type(LEFT_OUT)), self.position).astype(np.int64)


def refit(
    X: Table,
    sample_weight: Any,
    candidates: Iterable[int],
    kinds: str | Mapping[Any, str] | None = None,
    response_style: str = "keep",
) -> tuple[int, dict[int, np.ndarray]]:
    """The best k of 1 and the `candidates` that the table identifies, and the labels at each.

    It is the search alone, for subsamples: nothing is refined further, and nothing is warned of.
    """
    top = max(ks := sorted({1, *candidates}))
    with _one_blas_thread():
        table, position, _, sample, *_ = prepare(
            X, sample_weight, kinds, response_style == "remove", top
        )
        search = Search(sample, top)
        best = score_levels(search, [k for k in ks if k <= search.top]).idxmin()
        found = {k: sample_scores(search, k)[0] for k in ks if k <= len(sample.rows)}
        labels = {k: on_all_rows(table, search.sample.held, found[k]).winners()[0] for k in found}
    return int(best), {k: np.append(labels[k], LEFT_OUT)[position] for k in labels}
