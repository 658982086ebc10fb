import pickle

import numpy as np
import pytest
from samples import bundled, planted
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from habos_core import CABOSFVC, HABOS, HABOSPlus

ESTIMATORS = [CABOSFVC(), HABOS(), HABOSPlus(max_clusters=3)]


def exceptions(estimator):
    if not hasattr(estimator, "predict_proba"):
        return {"check_clustering": "its blobs are continuous: as categories, no two are alike"}
    checks = ("check_estimator_sparse_array", "check_estimator_sparse_matrix")
    return dict.fromkeys(checks, "it takes whatever has predict_proba for a classifier")


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(ESTIMATORS, expected_failed_checks=exceptions)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_clone_pipeline_and_pickle(estimator):
    table = bundled("zoo")[0]
    model = clone(estimator).fit(table)
    pipeline = make_pipeline(SimpleImputer(strategy="most_frequent"), clone(estimator))
    assert np.array_equal(pipeline.fit_predict(table), model.labels_)
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(copy.labels_, model.labels_)
    if hasattr(model, "cut"):
        other = model.n_clusters_ + 1
        assert np.array_equal(copy.cut(other), model.cut(other))


def test_cross_validation_needs_no_scorer_and_finds_the_planted_k():
    table = planted(rows=300, columns=8, k=3, noise=0.2)[0]
    search = GridSearchCV(HABOSPlus(), {"n_clusters": [1, 2, 3]}, cv=3).fit(table)
    assert search.best_params_ == {"n_clusters": 3}
    assert search.score(table) == search.best_estimator_.score_samples(table).mean()
