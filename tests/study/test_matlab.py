"""A data set in a MATLAB file reads as the same numbers do in a CSV file."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from habos_core import InputError
from habos_core.study.datasets.entries import StudyDataset

X = np.random.default_rng(0).integers(1, 5, (40, 6))
Y = np.arange(40) % 3 + 1


def load(variables, **keys):
    savemat("table.MAT", variables, appendmat=False)
    dataset = StudyDataset(name="t", path="table.MAT", **keys)
    return dataset, dataset.load(dataset.local_file)


@pytest.mark.parametrize(
    ("variables", "keys"),
    [
        ({"fea": X, "gnd": Y[:, None], "k": 3, "note": "UCI"}, {}),
        ({"fea": X.astype(float), "gnd": Y.astype(float)}, {}),
        ({"fea": X.astype(np.uint8).T, "gnd": Y}, {}),
        ({"fea": sparse.csc_array(X.astype(float)), "gnd": Y}, {}),
        ({"X": X, "Z": X + 1, "y": Y, "fold": Y[::-1]}, {"sheet": "X", "label": "y"}),
        ({"data": np.c_[X, Y]}, {"label": "column_7"}),
    ],
)
@pytest.mark.parametrize("declared", [{}, {"categorical": ["column_1:column_6"]}])
def test_it_reads_as_a_csv_file_does(folder, variables, keys, declared):
    pd.DataFrame(np.c_[X, Y]).to_csv("table.csv", header=False, index=False)
    plain = StudyDataset(name="t", path="table.csv", header=False, label="column_7", **declared)
    expected = plain.load(plain.local_file)
    dataset, loaded = load(variables, **keys, **declared)
    assert dataset.is_ranked
    pd.testing.assert_frame_equal(loaded.features, expected.features)
    assert loaded.classes.astype(str).tolist() == expected.classes.astype(str).tolist()


def test_cell_arrays_of_words(folder):
    words = np.array(["", "red", "blue", "green", "grey"], object)[X]
    words[0, 0] = np.empty(0)
    _, loaded = load({"X": words, "y": np.array(["", "cat", "dog", "owl"], object)[Y]})
    assert loaded.features.isna().sum(axis=None) == 1
    assert (loaded.features.to_numpy()[1:] == words[1:]).all()
    assert loaded.classes[:3].tolist() == ["cat", "dog", "owl"]


def test_it_may_have_no_classes(folder):
    dataset, loaded = load({"X": X, "y": Y}, label=None)
    assert not dataset.is_ranked and loaded.classes is None and loaded.features.shape == X.shape


@pytest.mark.parametrize(
    ("variables", "keys", "message"),
    [
        ({"X": X, "Z": X, "y": Y}, {}, r"`sheet`.* X \(40 x 6\), Z \(40 x 6\), y \(1 x 40\)"),
        ({"X": X, "y": Y}, {"sheet": "W"}, "`sheet`"),
        ({"X": X, "y": Y, "fold": Y}, {}, r"`label`.* y \(1 x 40\), fold"),
        ({"data": np.c_[X, Y]}, {}, "or a column of the table"),
        ({"X": X, "y": Y[1:]}, {"label": "y"}, "a class for each row"),
        ({"X": X, "y": Y}, {"label": "gnd"}, "names no vector"),
        ({"X": X, "y": Y}, {"separator": ";"}, "separator does not apply"),
    ],
)
def test_what_is_unclear_is_named(folder, variables, keys, message):
    with pytest.raises(InputError, match=message):
        load(variables, **keys)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"a,b\n1,2\n", "not a valid MATLAB"), (b"MATLAB 7.3".ljust(124) + b"\0\2IM", "-v7")],
)
def test_a_file_that_cannot_be_read(folder, content, message):
    (file := folder / "table.mat").write_bytes(content)
    with pytest.raises(InputError, match=message):
        StudyDataset(name="t", path="table.mat").load(file)
