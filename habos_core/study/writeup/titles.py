r"""The maths that a title may hold, such as $\alpha$-means.

`with_maths` swaps its dollar signs for two characters of Unicode's private range, which no name
can hold. Dollar signs in any other text therefore stay dollar signs.
"""

import html
import re
import textwrap

OPEN, CLOSE = "\ue000", "\ue001"
MARKED_MATHS = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")
TYPED_MATHS = re.compile(r"\$(?=\S)([^$]+?)(?<=\S)\$(?!\d)")  # as in Pandoc: not "$5 or $6"

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma "
    "sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi "
    "Omega varepsilon vartheta varphi"
)
_SIGNS = (
    "pm times cdot leq geq neq approx sim infty ell to rightarrow in sum prod partial nabla "
    "star ast circ prime dagger ddagger cup cap ldots"
)
# What plain LaTeX and Matplotlib both know.
SYMBOLS = dict(zip(_GREEK.split(), "αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩεϑφ", strict=True))
SYMBOLS |= dict(zip(_SIGNS.split(), "±×·≤≥≠≈∼∞ℓ→→∈∑∏∂∇⋆∗∘′†‡∪∩…", strict=True))  # noqa: RUF001
COMMANDS = {character: f"\\{name}" for name, character in reversed(SYMBOLS.items())}
COMMANDS |= {"\N{MICRO SIGN}": r"\mu", "\N{MINUS SIGN}": "-"}
COMMANDS |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))  # noqa: RUF001
SYMBOLS |= {name: f'<span class="upright">{name}</span>' for name in ("max", "min", "log", "exp")}
SCRIPT_WITHOUT_BRACES = re.compile(
    rf"[\w*+-](?<!_)|\\({_GREEK.replace(' ', '|')}|mathrm|infty|ast|star|prime|dagger|ell)"
)
SPACES = (r"\,", r"\;", "\\ ")
# The HTML of each command that takes arguments.
FORMS = {
    **dict.fromkeys([r"\mathrm", r"\mathsf", r"\mathtt"], '<span class="upright">{}</span>'),
    **dict.fromkeys([r"\mathit", r"\mathcal"], "<i>{}</i>"),
    r"\mathbf": '<b class="upright">{}</b>',
    r"\hat": "{}\u0302",
    r"\tilde": "{}\u0303",
    r"\bar": "{}\u0304",
    r"\sqrt": "√({})",
    r"\frac": "<sup>{}</sup>/<sub>{}</sub>",
    "^": "<sup>{}</sup>",
    "_": "<sub>{}</sub>",
}


def with_maths(title: str) -> str:
    """Marks a title's maths. What is outside the subset that every output can show stays text."""

    def marked(match: re.Match[str]) -> str:
        source = re.sub(r"\\(text|textrm|operatorname)\b", r"\\mathrm", match[1])
        source = re.sub(r"\\(le|ge|ne)\b", r"\\\1q", source)
        source = "".join(f"{COMMANDS[c]} " if c in COMMANDS else c for c in source).strip()
        return f"{OPEN}{source}{CLOSE}" if maths_as_html(source) else match[0]

    return TYPED_MATHS.sub(marked, title)


def wrap(text: str, width: int, **options: int | bool | str) -> list[str]:
    """As `textwrap.wrap`, but maths stays whole."""
    formulas = iter(match[0] for match in MARKED_MATHS.finditer(text))
    lines = textwrap.wrap(MARKED_MATHS.sub(OPEN, text), width, **options)  # type: ignore[arg-type]
    return [re.sub(OPEN, lambda _: next(formulas, ""), line) for line in lines]


def maths_as_html(source: str) -> str:
    """Empty if the source is not well formed, or goes beyond SYMBOLS and FORMS."""
    try:
        return _group([*re.findall(r"\\[a-zA-Z]+|\\.|\S", source), "}"][::-1], is_whole=True)
    except (IndexError, KeyError, ValueError):
        return ""


def _group(tokens: list[str], is_whole: bool = False) -> str:
    """Takes tokens from the end of the list, up to the closing brace."""
    shown, scripts = "", ""
    while tokens[-1] != "}":
        scripts = scripts + tokens[-1] if tokens[-1] in ("^", "_", "'") else ""
        if scripts.count("_") > 1 or ("^" in scripts[:-1] and scripts[-1] != "_"):
            raise ValueError("a double subscript or superscript")
        if tokens[-1] in SPACES:
            tokens.pop()
            shown += " "
        else:
            shown += _atom(tokens)
    tokens.pop()
    if not shown or (is_whole and tokens):
        raise ValueError("an empty group, or a brace too many")
    return shown


def _atom(tokens: list[str]) -> str:
    token = tokens.pop()
    if token == "{":
        return _group(tokens)
    if form := FORMS.get(token):
        return form.format(*(_argument(tokens, token) for _ in range(form.count("{}"))))
    if re.fullmatch("[a-zA-Z]", token):
        return token
    if re.fullmatch(r"[0-9+\-=<>()\[\]/|,.;:!*']", token):
        return f'<span class="upright">{html.escape(token)}</span>'
    return SYMBOLS[token.removeprefix("\\")]


def _argument(tokens: list[str], of: str) -> str:
    if not (tokens[-1] == "{" or (of in "^_" and SCRIPT_WITHOUT_BRACES.fullmatch(tokens[-1]))):
        raise ValueError("an argument is missing, or needs braces")
    return _atom(tokens)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
