"""The arithmetic of ordinal columns and measurements, against slow versions."""

import numpy as np
import pytest
from samples import planted
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from scipy.stats import multivariate_normal, norm
from sklearn.metrics import adjusted_rand_score

from habos_core import HABOSPlus
from habos_core.methods.mixture.design.columns import blanked
from habos_core.methods.mixture.design.standardise import _variance_in_ties
from habos_core.methods.mixture.em import m_step
from habos_core.methods.mixture.emissions.base import Priors
from habos_core.methods.mixture.emissions.gaussian import Gaussian
from habos_core.methods.mixture.emissions.ordinal import Ordinal, Tilts

seeds = pytest.mark.parametrize("seed", range(3))


def encoded(kind, k, **recipe):
    """The table, and memberships from a cut of its tree."""
    table = planted(rows=400, correlation=0.6, **recipe)[0]
    search = HABOSPlus(1, max_clusters=2, kinds=kind).fit(table)._search
    return search.sample.table, search.tree_cut(k)


def measured(seed, k=3, missing=0.15):
    return encoded("measurement", k, columns=0, measurements=9, missing=missing, seed=seed)


def normal(table, members):
    return m_step(table, members).parameters().normal


def log_likelihood(table, members, left_out):
    return Gaussian.m_step(table, members, Priors.ESTIMATED).log_likelihood(slice(None), left_out)


@seeds
def test_the_normal_density_is_scipys_over_the_observed_cells(seed):
    table, members = measured(seed, k=[2, 8, 11][seed])
    model, rows = normal(table, members), table.numbers.values
    means, sds, _, loadings = model
    assert loadings.any()
    expected = np.empty_like(members[:40])
    for row, cluster in np.ndindex(expected.shape):
        seen, sd = np.isfinite(rows[row]), sds[:, cluster]
        covariance = (np.eye(len(sd)) + loadings @ loadings.T) * np.outer(sd, sd)
        density = multivariate_normal(means[seen, cluster], covariance[np.ix_(seen, seen)])
        expected[row, cluster] = density.logpdf(rows[row, seen])
    assert np.allclose(model.log_density(rows[:40]), expected)
    in_em = log_likelihood(table, members, np.zeros_like(members))
    assert np.allclose(in_em, model.log_density(rows))


@seeds
def test_the_factors_give_the_correlations_inside_the_clusters(seed):
    table, members = measured(seed, k=1, missing=0)
    loadings = normal(table, members).loadings
    covariance = np.eye(len(loadings)) + loadings @ loadings.T
    sds = np.sqrt(np.diag(covariance))
    assert np.abs(covariance / np.outer(sds, sds) - np.corrcoef(table.numbers.values.T)).max() < 0.1


def left_out_and_refitted(members, refit):
    """For the first rows, the log-likelihood under their own cluster, fitted without them."""
    for row in range(30):
        others = members.copy()
        others[row] = 0
        yield refit(others)[row] @ members[row]


def removes_most_of_the_optimism(members, fitted, left_out, refit):
    exact = np.array([*left_out_and_refitted(members, refit)])
    before, after = ((scores * members).sum(axis=1)[:30] - exact for scores in (fitted, left_out))
    return before.mean() > 0 and np.abs(after).mean() < 0.5 * np.abs(before).mean()


@seeds
def test_leaving_a_measured_row_out_is_near_a_refit(seed):
    table, members = measured(seed, k=6)
    table = table.uncorrelated()

    def refit(others):
        return normal(table, others).log_density(table.numbers.values)

    left_out = log_likelihood(table, members, members)
    assert removes_most_of_the_optimism(members, refit(members), left_out, refit)


@seeds
def test_leaving_an_ordinal_row_out_is_near_a_refit(seed):
    table, members = encoded("ordinal", 6, survey="plain", columns=9, seed=seed)
    model = Ordinal.m_step(table, members, Priors.ESTIMATED)

    def refit(others):
        fit = Ordinal.m_step(table, others, Priors.KEPT, model)
        return table.row_sums(fit.log_probabilities())

    left_out = model.log_likelihood(slice(0, len(table)), members)
    assert removes_most_of_the_optimism(members, refit(members), left_out, refit)


@seeds
def test_a_tilt_is_the_posterior_mode_of_an_adjacent_category_logit(seed):
    table, members = encoded("ordinal", 3, survey="plain", columns=5, seed=seed)
    levels = table.levels
    counts = table.counts(members)[levels.items]
    tilts = Tilts.fit(levels, counts)
    for column, cluster in np.ndindex(tilts.sizes.shape):
        own = levels.column == column
        scores, shares, seen = levels.scores[own], levels.shares[own], counts[own]
        between = ((scores @ seen) ** 2 / seen.sum(axis=0)).sum() - 2
        variance = max(between, 1) / seen.sum()

        def log_shares(tilt, shares=shares, scores=scores):
            return log_softmax(np.log(shares) + tilt * scores)

        def loss(tilt, seen=seen[:, cluster], variance=variance):
            return tilt**2 / (2 * variance) - seen @ log_shares(tilt)

        expected = np.exp(log_shares(minimize_scalar(loss).x))
        assert np.allclose(tilts.shares[own, cluster], expected, atol=1e-3)


@pytest.mark.parametrize("edges", [[0], [-1, 0.5, 2], [1.5]])
def test_the_variance_floor_is_what_rounding_a_normal_loses(edges):
    exact = norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    ties = np.digitize(exact, edges)
    lost = np.mean((exact - (np.bincount(ties, exact) / np.bincount(ties))[ties]) ** 2)
    assert _variance_in_ties(ties * 1.0, np.ones(len(ties))) == pytest.approx(lost, abs=1e-3)


@seeds
@pytest.mark.parametrize("style", ["keep", "remove"])
def test_a_posterior_of_some_columns_takes_the_others_as_missing(seed, style):
    table = planted(rows=300, survey="plain", columns=12, measurements=4, correlation=0.5)[0]
    table["colour"] = np.random.default_rng(0).choice(["red", "blue"], len(table))
    posterior = HABOSPlus(3, max_clusters=3, response_style=style).fit(table)._posterior
    for count in (1, 5, 16):
        places = np.sort(np.random.default_rng(seed).permutation(17)[:count])
        expected = posterior.assign(blanked(table, sorted({*range(17)} - {*places})))
        found = posterior.of_columns(places).assign(table.iloc[:, places])
        assert np.allclose(found.probabilities, expected.probabilities, atol=1e-5)


def test_the_factors_go_on_converging_after_the_rows_have_come_to_rest():
    """Otherwise a k whose rows move for longer would gain evidence by that alone."""
    recipe = {"columns": 0, "measurements": 150, "k": 3, "noise": 0.7, "imbalance": 12}
    table, groups = planted(rows=400, correlation=0.4, seed=123, **recipe)
    model = HABOSPlus(max_clusters=6).fit(table)
    fit = model._search.fit_at(3)
    assert not fit.has_moved and abs(fit.history[-1] - fit.history[-2]) < 0.002
    assert adjusted_rand_score(groups, model.labels_) == 1
