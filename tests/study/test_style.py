"""A study's `style`, and the colour and marker that a method keeps."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from invented import results_of, runs_of, study_of
from matplotlib import rcParams
from matplotlib.image import imread
from processes import HABOS, run, times_written, write_config

from habos_core.study.plots import methods, overview
from habos_core.study.plots.style import small_points, styled
from habos_core.study.results import for_metric


def test_a_method_looks_the_same_in_figures_of_different_methods():
    names = ["kmeans", "cabosfv_c", "habos"]
    study = study_of(pd.DataFrame(), datasets=["zoo"], methods=names)
    runs = [runs_of([0.5], dataset="zoo", method=name) for name in names]
    results = for_metric(results_of(study, runs))

    def looks(figure):
        return {x.get_label(): (x.get_color(), x.get_marker()) for x in figure.axes[0].lines}

    of_all = looks(overview.draw_runtime(overview.runtime_table(results), results))
    of_two = looks(methods.draw_habos_accuracy(methods.habos_accuracy_table(results), results))
    assert len(of_two) == 2 and of_two.items() < of_all.items()
    assert len({*of_all.values()}) == 3


def test_an_edited_style_redraws_and_fits_nothing(folder):
    style = {"mplstyle": "paper.mplstyle", "colours": {"habos": "#ff0000"}}
    write_config(folder, orders=1, datasets=["zoo"], methods=["habos"], style=style)
    fits = []
    for name, colour in {"blue": [0, 0, 1], "yellow": [1, 1, 0]}.items():
        Path("paper.mplstyle").write_text(f"figure.facecolor: {name}\n")
        run(HABOS, "run")
        pixels = imread("results/default/figures/runtime.png")[..., :3].reshape(-1, 3)
        assert pixels[0].tolist() == colour and np.all(pixels == [1, 0, 0], axis=1).any()
        fits.append(times_written(folder, "results/default/store/**/*.*"))
    assert fits[0] == fits[1]


@pytest.mark.parametrize(("points", "small"), [(7, 7), (12, 11)])
def test_small_text_follows_a_style_but_stays_legible(folder, points, small):
    Path("own.mplstyle").write_text(f"font.size: {points}\npdf.fonttype: 3\n")
    with styled({"style": {"mplstyle": "own.mplstyle"}}):
        assert (small_points(), rcParams["pdf.fonttype"]) == (small, 42)
