"""Eighteen data sets by ten methods, on the pages of a journal."""

from itertools import combinations, product
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
from invented import STYLE, results_of, runs_of, study_of, writeup_of
from matplotlib.text import Text
from processes import run
from samples import needs_program

from habos_core.study.datasets.catalogue import battery
from habos_core.study.plots.style import save_figure
from habos_core.study.results import for_metric
from habos_core.study.writeup.section import Picture
from habos_core.study.writeup.sheets import sheet_of
from habos_core.study.writeup.tables import latex

# The article class's text in points, by the page's columns.
TEXT_WIDTH, TEXT_HEIGHT = {1: 345, 2: 469}, 550


@pytest.fixture(scope="module")
def results():
    methods = [
        {"name": f"m{n}", "title": f"Weighted rival {n}", "use": "math:sqrt"} for n in range(10)
    ]
    methods[9]["grid"] = {"alpha": [0.001, 0.01, 0.1]}
    experiments = [{"name": x, "kind": x} for x in ("comparison", "ablation", "sensitivity")]
    config = {"datasets": battery("all")[:54:3], "methods": methods, "experiments": experiments}
    study, rng = study_of(pd.DataFrame(), **config), np.random.default_rng(0)
    runs = [
        pd.concat(
            runs_of(rng.uniform(-0.1, 1, 2), dataset=x.name, method=y.name, params=params)
            for params in [f'{{"alpha": {alpha}}}' for alpha in y.grid.get("alpha", [0])]
        ).reset_index(drop=True)
        for x, y in product(study.datasets, study.methods)
    ]
    assert len(runs) == 180
    return results_of(study, runs)


def visible_texts(figure):
    hidden = set()
    for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)):
        low, high = sorted(axis.get_view_interval())
        hidden |= {x.label1 for x in axis.majorTicks if not low <= (x.get_loc() or 0) <= high}
    return [x for x in figure.findobj(Text) if x.get_visible() and x.get_text() and x not in hidden]


@needs_program("pdflatex")
@pytest.mark.parametrize("columns", [1, 2])
def test_every_figure_is_legible_at_its_own_size_and_all_fits(results, folder, columns):
    style, figures, pictures = {"style": STYLE["style"] | {"columns": columns}}, {}, {}
    for part in results["parts"]:
        for name, plan in part["figures"].items():
            module, stem = resolve_name(plan["module"]), part["folder"] + name
            shown = for_metric(part) | style | plan

            def draw(table, shown, module=module, stem=stem):
                figures[stem] = getattr(module, f"draw_{shown['figure']}")(table, shown)
                return figures[stem]

            if len(table := getattr(module, f"{plan['figure']}_table")(shown)):
                save_figure(f"figures/{stem}", table, draw, shown)
                pictures[stem] = Picture("A caption.", folder / f"figures/{stem}.png")
    assert len(figures) == 7
    for stem, figure in figures.items():
        width, height = figure.get_size_inches() * 72.27
        assert width <= TEXT_WIDTH[columns] and height <= 0.86 * TEXT_HEIGHT, stem
        assert b"/Type3" not in (pdf := (folder / f"figures/{stem}.pdf").read_bytes())
        assert b"/FontFile2" in pdf
        figure.draw_without_rendering()
        texts = visible_texts(figure)
        assert min(text.get_size() for text in texts) >= 7, stem
        boxes = {text: text.get_window_extent().padded(-1) for text in texts}
        outside = [x for x, box in boxes.items() if figure.bbox.count_contains(box.corners()) < 4]
        assert not outside, stem
        assert not [(a, b) for a, b in combinations(boxes, 2) if boxes[a].overlaps(boxes[b])], stem

    for part in (results["whole"], *results["parts"]):
        (folder / "tables" / part["folder"]).mkdir(exist_ok=True)
        for name, plan in part["sheets"].items():
            path = folder / f"tables/{part['folder']}{name}.tex"
            path.write_text(latex(sheet_of(part, **plan)), "utf-8")
    (folder / "section.tex").write_text(writeup_of(results, pictures).latex("section.tex"), "utf-8")
    (folder / "p.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}"
        r"\begin{document}\input{section}\end{document}"
    )
    run("pdflatex", "-halt-on-error", "-interaction=batchmode", "p")
    log = (folder / "p.log").read_text("latin-1")
    assert "Overfull" not in log and "too large" not in log
