"""The arithmetic of HABOS+, against slow versions that follow the definitions."""

import itertools

import numpy as np
import pytest
from samples import planted
from scipy.cluster.hierarchy import ward
from scipy.special import gammaln

from habos_core import HABOSPlus
from habos_core.methods.encoding import rows as item_rows
from habos_core.methods.mixture import memberships as storage
from habos_core.methods.mixture.design import matrix
from habos_core.methods.mixture.design.encode import encode_table
from habos_core.methods.mixture.em import e_step, log_evidence, m_step, run_em
from habos_core.methods.mixture.emissions.base import Priors
from habos_core.methods.mixture.emissions.dirichlet import log_rising_factorials
from habos_core.methods.mixture.ward import ward_tree

seeds = pytest.mark.parametrize("seed", range(4))


def encoded(seed, rows=40, skewed=False):
    frame, _ = planted(rows=rows, columns=6, categories=3, missing=0.1, noise=0.8, seed=seed)
    rng = np.random.default_rng(seed)
    for column in range(3 * skewed):
        frame[f"rare{column}"] = rng.choice(["usual", "rare", None], rows, p=[0.9, 0.06, 0.04])
    table, _ = encode_table(frame)
    assert table.is_implied.any() == skewed
    return table


def written_out(table):
    """Rows by items, with a 1 for each observed cell, implied or stored."""
    held = table.items.matrix.toarray().astype(float)
    for item in np.flatnonzero(table.is_implied):
        held[:, item] = 1 - held[:, table.column == table.column[item]].sum(axis=1)
    return held * table.is_observed


def random_partition(table, k, seed):
    return np.eye(k)[np.random.default_rng(seed).integers(k, size=len(table))]


def concentrations(mixture):
    (nominal,) = mixture.emissions
    return nominal.prior.concentrations


def predictive(table, members, concentration, row):
    """p(row, cluster | the rows in `members`) under the Dirichlet priors."""
    held = written_out(table)
    counts, sizes = held.T @ members, members.sum(axis=0) + 1
    joint = sizes / sizes.sum()
    for item in np.flatnonzero(held[row]):
        column = table.column[item]
        total = counts[table.column == column].sum(axis=0) + concentration[column]
        joint *= (counts[item] + concentration[column] * table.shares[item]) / total
    return joint


@seeds
@pytest.mark.parametrize("skewed", [False, True])
def test_the_e_step_leaves_each_row_out(seed, skewed):
    table = encoded(seed, 60, skewed)
    members = random_partition(table, [3, 8, 9, 17][seed], seed)
    members[np.arange(members.shape[1])] = np.eye(members.shape[1])
    mixture, expected = m_step(table, members), []
    for row in range(len(table)):
        others = members * table.weights[:, None]
        others[row] -= members[row]
        expected.append(predictive(table, others, concentrations(mixture), row))
    before = members.copy()
    (likelihood,), change = e_step(table, members, mixture, np.array([members.shape[1]]))
    totals = np.sum(expected, axis=1)
    moved = (members != before).any(axis=1)  # the last rows of a cluster stay
    assert moved.any() and len(set(members.argmax(axis=1))) == members.shape[1]
    assert np.allclose(members[moved], (expected / totals[:, None])[moved], atol=1e-6)
    assert change == pytest.approx(np.abs(members - before).sum(axis=1).mean())
    assert likelihood == pytest.approx(np.average(np.log(totals), weights=table.weights))


@seeds
@pytest.mark.parametrize("skewed", [False, True])
def test_the_log_evidence_is_the_chain_of_predictive_probabilities(seed, skewed):
    table = encoded(seed, 60, skewed)
    members = random_partition(table, 1 + seed, seed)
    mixture, so_far, expected = m_step(table, members), np.zeros_like(members), 0
    for row in np.repeat(np.arange(len(table)), table.weights.astype(int)):
        expected += np.log(predictive(table, so_far, concentrations(mixture), row) @ members[row])
        so_far[row] += members[row]
    assert log_evidence(members, mixture) == pytest.approx(expected)


@seeds
def test_implied_items_count_and_sum_like_stored_ones(seed):
    table, rng = encoded(seed, 200, skewed=True), np.random.default_rng(seed)
    held, members = written_out(table), rng.dirichlet(np.ones(3), len(table))
    assert np.allclose(table.counts(members), held.T @ (members * table.weights[:, None]))
    per_item = rng.random((held.shape[1], 3)) * table.is_observed[:, None]
    assert np.allclose(table.row_sums(per_item), held @ per_item)


@pytest.mark.parametrize("k", [1, 16, 17, 100])
def test_the_rising_factorials_are_scipys(k):
    rng = np.random.default_rng(k)
    counts = 10 ** rng.uniform(-9, 7, (900, k)) * (rng.random((900, k)) < 0.8)
    priors = 10 ** rng.uniform(-12, 4, (900, 3))
    expected = (gammaln(counts[:, None] + priors[..., None]) - gammaln(priors[..., None])).sum(2)
    assert np.allclose(log_rising_factorials(counts, priors), expected, rtol=1e-11, atol=1e-8)


@seeds
def test_models_that_run_side_by_side_end_as_they_would_alone(seed):
    table, rng = encoded(seed, 200, skewed=True), np.random.default_rng(seed)
    starts = [rng.dirichlet(np.ones(k), len(table)) for k in (1, 4, 2, 3)]
    together = run_em(table, np.hstack(starts), priors=Priors.NONE, ks=[1, 4, 2, 3])
    for start, run in zip(starts, together, strict=True):
        (alone,) = run_em(table, start, priors=Priors.NONE)
        assert np.allclose(run.memberships, alone.memberships)
        assert run.history[-1] == pytest.approx(alone.history[-1])


def test_ward_tree_equals_scipys():
    points = np.random.default_rng(0).standard_normal((200, 5))
    assert (np.sort(ward_tree(points, np.ones(200))) == ward(points)[:, :2]).all()


@seeds
def test_weighted_ward_always_adds_the_least_sum_of_squares(seed):
    rng = np.random.default_rng(seed)
    points, weights = rng.standard_normal((20, 3)), rng.uniform(0.1, 30, 20)

    def squares(rows):
        centre = np.average(points[rows], axis=0, weights=weights[rows])
        return weights[rows] @ np.square(points[rows] - centre).sum(axis=1)

    def added(pair):
        one, other = (clusters[node] for node in pair)
        return squares(one + other) - squares(one) - squares(other)

    clusters = {row: [row] for row in range(20)}
    for union, merged in enumerate(ward_tree(points, weights), 20):
        assert sorted(merged) == list(min(itertools.combinations(clusters, 2), key=added))
        clusters[union] = clusters.pop(merged[0]) + clusters.pop(merged[1])


@seeds
def test_the_forms_for_large_tables_change_no_label(seed, monkeypatch):
    frame, _ = planted(rows=6000, columns=9, categories=3 + 20 * seed, noise=0.6, missing=0.1)
    frame["rare"] = np.arange(len(frame)) % 50 == 0
    labels = HABOSPlus(5, max_clusters=6).fit_predict(frame)
    monkeypatch.setattr(storage, "MAX_EXACT_VALUES", 0)
    monkeypatch.setattr(matrix, "ROWS_PER_PIECE", 700)
    monkeypatch.setattr(item_rows, "MIN_CELLS_TO_NARROW", 0)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert (HABOSPlus(5, max_clusters=6).fit_predict(frame) == labels).all()
