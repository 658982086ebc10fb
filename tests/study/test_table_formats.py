import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from matplotlib.mathtext import MathTextParser
from processes import run
from samples import needs_program

from habos_core.study.writeup.escapes import figure_text, html_text, latex_text, plain_text
from habos_core.study.writeup.tables import latex, markdown, plain_sheet
from habos_core.study.writeup.titles import COMMANDS, FORMS, SYMBOLS, with_maths

AWKWARD = ["a_b & 50% #1", "$x$ {y} ~^\\", "[1]", "*x*", "a|b", "<b>", "é ß", "绿茶", r"\input{x}"]
TABLE = pd.DataFrame({"name_1 %": AWKWARD, "ari": -0.5})


@needs_program("pdflatex")
@pytest.mark.parametrize("preamble", ["", r"\usepackage{booktabs}"])
def test_latex_compiles_with_awkward_names(tmp_path, preamble):
    table = latex(plain_sheet(TABLE))
    document = rf"\documentclass{{article}}{preamble}\begin{{document}}{table}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document, "utf-8")
    run("pdflatex", "-halt-on-error", "-interaction=batchmode", "paper.tex", cwd=tmp_path)
    assert "(1 page" in (tmp_path / "paper.log").read_text("latin-1")


def test_markdown_shows_names_as_they_are():
    tokens = MarkdownIt().enable("table").parse(markdown(TABLE))
    cells = [child for token in tokens for child in token.children or []]
    assert {cell.type for cell in cells} == {"text"}
    assert [cell.content for cell in cells[2::2]] == AWKWARD


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        (r"$\alpha$-means", "α-means"),
        (r"$k_{\max}$", "kmax"),
        (r"$\binom{n}{k}$", r"$\binom{n}{k}$"),  # outside the subset
        (r"$\beta_1^2$ & $\hat{k}<3$", "β12 & k̂<3"),
        (r"$\text{SFD}_λ$", "SFDλ"),
        ("$5 or $6", "$5 or $6"),
        (r"$\input{x}$", r"$\input{x}$"),
        ("$a^b^c$", "$a^b^c$"),
        ("$a}{b$", "$a}{b$"),
        ("$a%$", "$a%$"),
    ],
)
def test_only_well_formed_maths_is_maths(title, shown):
    assert plain_text(with_maths(title)) == shown
    assert plain_text(title) == title and "<script" not in html_text(with_maths("$<script>$"))


@needs_program("pdflatex")
def test_whatever_passes_as_maths_latex_and_matplotlib_can_set(tmp_path):
    tokens = [*"ab1^^__{{}}'+( ", *FORMS, r"\alpha ", r"\leq ", "{a}", "{a}", "{b}", r"\,"]
    rng = np.random.default_rng(0)
    typed = ["".join(rng.choice(tokens, rng.integers(1, 6))) for _ in range(1500)]
    titles = [
        with_maths(f"${source}$") for source in {*typed, *COMMANDS, *map("\\{}".format, SYMBOLS)}
    ]
    titles = sorted(title for title in titles if "$" not in title)
    assert len(titles) > 200
    for title in titles:
        MathTextParser("path").parse(figure_text(title))
    lines = r"\par ".join(map(latex_text, [*titles, *COMMANDS]))
    (tmp_path / "p.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{lines}\end{{document}}", "utf-8"
    )
    run("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "p.tex", cwd=tmp_path)
    assert "U+" not in lines
