"""The maximum-likelihood latent class model, against the textbooks and a plain EM."""

import numpy as np
import pandas as pd
import pytest
from samples import OUTSIDE_DATA, bundled, needs_outside_data, planted
from scipy.special import logsumexp
from scipy.stats import norm

from habos_core import HABOSPlus, cluster_table
from habos_core.methods.mixture.maximum_likelihood import log_likelihood, maximise

TEXTBOOK = ["carcinoma", "values", "gss82", "cheating", "dentistry", "gss08"]


@needs_outside_data
@pytest.mark.parametrize("name", TEXTBOOK)
def test_the_textbook_tables_get_their_published_fits(name):
    published = pd.read_csv(OUTSIDE_DATA / "lca/published.tsv", sep="\t", index_col=0).loc[name]
    table = pd.read_csv(OUTSIDE_DATA / f"lca/{name}.csv")[published.indicators.split(",")]
    fit = HABOSPlus().fit(table := table.dropna(how="all"))
    line = fit._fit_table().loc[published.classes]
    assert fit.n_clusters_ == published.classes
    assert (
        np.nanmax(np.abs([line.log_likelihood - published.loglik, line.bic - published.bic])) < 0.1
    )
    if pd.notna(published.shares):
        shares = np.sort(fit.predict_proba(table).mean(axis=0))[::-1]
        assert shares == pytest.approx(np.array(published.shares.split(","), float), abs=0.01)


def plain_em(categories, numbers, memberships):
    for _ in range(200):
        joint = np.log(memberships.mean(axis=0)) + 0 * memberships
        for codes in categories.T:
            holds = codes[:, None] == np.unique(codes[codes >= 0])
            counts = holds.T @ memberships + 1e-100
            joint += holds @ np.log(counts / counts.sum(axis=0))
        for values in numbers.T:
            x, members = values[seen := np.isfinite(values), None], memberships[seen]
            means = (x * members).sum(axis=0) / members.sum(axis=0)
            sds = np.sqrt(((x - means) ** 2 * members).sum(axis=0) / members.sum(axis=0))
            joint[seen] += norm.logpdf(x, means, sds)
        likelihoods = logsumexp(joint, axis=1, keepdims=True)
        memberships = np.exp(joint - likelihoods)
    return likelihoods.sum()


@pytest.mark.parametrize("seed", range(3))
def test_the_maximum_is_that_of_plain_em(seed):
    recipe = {"columns": 6, "measurements": 2, "k": 3, "noise": 0.5, "missing": 0.1}
    search = HABOSPlus(max_clusters=3).fit(planted(rows=300, seed=seed, **recipe)[0])._search
    table = search.sample.table
    for found in maximise(table, 3, search.tree_cut):
        expected = plain_em(table.written_out(), table.numbers.values, found.memberships)
        assert log_likelihood(found) == pytest.approx(expected, abs=0.1)


def test_levels_hold_the_fit_table_of_the_rows_as_they_are():
    table = bundled("votes")[0].dropna(how="all")
    levels = cluster_table(table, max_clusters=6).levels.set_index("k")
    counts = [table[name].value_counts() for name in table]
    alone = sum(each @ np.log(each / each.sum()) for each in counts)
    assert levels.log_likelihood[1] == pytest.approx(alone)
    codes, rng = table.apply(lambda cells: pd.factorize(cells)[0]), np.random.default_rng(0)
    for k in range(2, 7):
        starts = rng.dirichlet(np.ones(k), (10, len(table)))
        best = max(plain_em(codes.to_numpy(), np.empty((len(table), 0)), each) for each in starts)
        assert levels.log_likelihood[k] == pytest.approx(best, abs=0.1)
    assert levels.parameters.tolist() == [17 * k - 1 for k in range(1, 7)]
    deviance = -2 * levels.log_likelihood
    assert np.allclose(levels.aic, deviance + 2 * levels.parameters.astype(int))
    assert np.allclose(levels.bic, deviance + np.log(len(table)) * levels.parameters.astype(int))


@pytest.mark.parametrize(("columns", "highest"), [(3, 2), (4, 3), (5, 5)])
def test_no_k_is_offered_that_the_table_cannot_identify(columns, highest):
    table = planted(rows=600, columns=columns, categories=2, k=2, noise=0.6)[0]
    assert HABOSPlus().fit(table).scores_.index.max() == highest


def test_rows_that_share_no_category_are_identified():
    assert HABOSPlus().fit([[each, each] for each in "abcd"] * 10).n_clusters_ == 4


def test_a_small_class_is_found_where_the_model_fits():
    rng = np.random.default_rng(0)
    classes = rng.choice(4, 4000, p=[0.45, 0.4, 0.12, 0.03])
    chances = np.where([[1] * 14, [0] * 14, [1, 0] * 7, [1] * 5 + [0] * 9], 0.9, 0.1)
    assert HABOSPlus(max_clusters=6).fit(rng.random((4000, 14)) < chances[classes]).n_clusters_ == 4


@needs_outside_data
def test_few_patterns_that_the_model_does_not_fit_are_not_cut_as_finely_as_bic_would():
    levels = cluster_table(OUTSIDE_DATA / "wild/anes_abortion.csv").levels.set_index("k")
    assert levels["chosen"].idxmax() <= 5 < levels["bic"].idxmin()
