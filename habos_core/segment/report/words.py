"""What is said about a user's clusters, alike in the terminal, the page and the workbook."""

import math
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from os.path import commonprefix
from typing import Any, NamedTuple, Self

from habos_core.methods.registry import METHODS
from habos_core.notices import Notice, counted

MAX_CLUSTERS_IN_TERMINAL, TRAITS_IN_TERMINAL = 10, 3
LONG_TITLE, STEM_LETTERS = 50, 24
MAX_PLAIN, MAX_DECIMALS = 1e15, 9  # past these, a number gets an exponent
BATTERY_ITEM = re.compile(r".{20,}? - (.{3,})|.{20,}\[(.{3,})\]")
INSTRUCTION = re.compile(r"(?<=\?) [^?\[]*\ball that apply\W*?(?= \[)", re.IGNORECASE)
Summary = dict[str, Any]


def title(column: str, questions: dict[str, str]) -> str:
    """A column's name with its question, and in brackets the option of a multi-select."""
    question, (name, mark, option) = questions.get(column) or column, column.partition(": ")
    if question.startswith(column):
        return question
    if option and question.endswith(mark + option):
        return f"{name}: {question.removesuffix(mark + option)} [{option}]"
    return f"{column}: {question}"


def short_title(column: str, questions: dict[str, str], most: int = 160) -> str:
    """Without the stem that the items of a battery share, and cut in the middle if need be."""
    text = INSTRUCTION.sub("", title(column, questions))
    if len(text) > LONG_TITLE and (item := BATTERY_ITEM.fullmatch(questions.get(column, column))):
        text = f"{column}: " * (column in questions) + (item[1] or item[2])
    return shortened(text, most)


class Parted(NamedTuple):
    """A text, parted where it stops being like others. If room is short, the stem gives way."""

    stem: str
    rest: str

    def within(self, most: int) -> "Parted":
        stem = shortened(self.stem, max(most - len(self.rest), STEM_LETTERS))
        return Parted(stem, shortened(self.rest, most - len(stem)))

    def __str__(self) -> str:
        return self.stem + self.rest


Titles = Callable[[str], Parted]  # by column


def parted(texts: Iterable[str], least: int = STEM_LETTERS) -> dict[str, Parted]:
    """A stem is whole words, of which a text shares at least about `least` letters with another."""
    found, waiting = dict[str, Parted](), [(0, list(dict.fromkeys(texts)))]
    for start, alike in waiting:
        groups = defaultdict(list)
        for text in alike:
            groups[text[start : start + least]].append(text)
        for group in groups.values():
            shared = commonprefix(group)  # noqa: RUF071 - these are no paths
            if len(group) > 1 and (end := shared.rfind(" ") + 1) > start:
                waiting.append((end, group))
            else:
                found |= {text: Parted(text[:start], text[start:]) for text in group}
    return found


def parted_titles(summary: Summary, most: int = 60) -> Titles:
    """For a column, its short title. The items of a grid keep the words in which they differ."""
    questions = summary["questions"]

    def wording(column: str) -> str:
        return short_title(column, questions, sys.maxsize).removeprefix(f"{column}: ")

    known = parted(map(wording, [*questions, *summary["column_kinds"]]))

    def of(column: str) -> Parted:
        whole, found = short_title(column, questions, sys.maxsize), known.get(wording(column))
        rest = found.rest if found and found.stem else whole
        return Parted(whole.removesuffix(rest), rest).within(most)

    return cache(of)


def shortened(text: str, most: int) -> str:
    """Cut in the middle, since long texts often differ only at one end."""
    return text if len(text) <= most else f"{text[: most // 2 - 2]}...{text[1 - most // 2 :]}"


def decimals(gap: float | None) -> int:
    """As many as show two digits of a gap."""
    return max(1 - math.floor(math.log10(abs(gap))), 0) if gap and math.isfinite(gap) else 2


def amount(number: float | None, gap: float | None) -> str:
    """With the digits that show `gap`. Four digits, as of a year, get no thousands mark."""
    if number is None:
        return ""
    if number and gap and (abs(number) >= MAX_PLAIN or decimals(gap) > MAX_DECIMALS):
        return f"{number:.{min(decimals(gap / number) + 2, 15)}g}"
    return f"{number:z{',' * (abs(number) >= 10_000)}.{min(decimals(gap), MAX_DECIMALS)}f}"


def cluster_names(summary: Summary, k: int | None = None) -> list[str]:
    """At the delivered k, or at another, whose clusters have no names of their own."""
    k = k or summary["n_clusters"]
    given = summary.get("names") if k == summary["n_clusters"] else None
    return given or [f"Cluster {cluster}" for cluster in range(k)]


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if not 0 < (nearest_end := min(share, 1 - share)) < 0.0095:
        return f"{share:z.0%}"
    return f"{share:.1%}" if nearest_end > 0.0005 else "<0.1%" if share < 0.5 else ">99.9%"


@dataclass(frozen=True)
class RowsWithoutAnswers(Notice):
    rows: int

    def __str__(self) -> str:
        if self.rows == 1:
            return "1 row has no usable answer. It gets the label -1, and counts in no share."
        return (
            f"{self.rows:,} rows have no usable answer. "
            "They get the label -1, and count in no share."
        )


def headline(summary: Summary) -> str:
    rows = sum(summary["sizes"])
    table = f"{counted(rows, 'row')} and {counted(summary['clustered_columns'], 'column')}"
    method, k = METHODS[summary["settings"]["method"]].title, summary["n_clusters"]
    if k > 1 and summary["structure"] == "continuum":
        return (
            f"{method} cut {table} into {k:,} slices of a gradient. It found no separate groups: "
            "rows differ by degree, and other cuts may serve as well."
        )
    if summary["settings"]["k"]:
        return f"{method} divided {table} into {counted(k, 'cluster')}, as asked."
    if k == 1:
        gradient = " The rows lie along a gradient." * (summary["structure"] == "continuum")
        return f"There are no clusters: {method} found no distinct groups in {table}.{gradient}"
    if summary["structure"] == "undecided":
        return (
            f"{method} found {k:,} clusters in {table}. Whether they are separate groups is an "
            "open question: the table holds so many that gaps between them can go unseen."
        )
    return f"{method} found {k:,} clusters in {table}."


def is_k_in_doubt(summary: Summary) -> bool:
    """Whether k was chosen, and no majority of the refits chose it too."""
    found = summary["firmness"]
    return bool(found and not summary["settings"]["k"] and 2 * found["same_k"] <= found["refits"])


def is_unstable(summary: Summary) -> bool:
    found = summary["firmness"] if summary["n_clusters"] > 1 else None
    return is_k_in_doubt(summary) or bool(found and found["verdict"] == "not firm")


def stability(summary: Summary) -> str:
    if not (found := summary["firmness"]):
        return "There are too few rows to measure stability."
    k, same_k = summary["n_clusters"], found["same_k"]
    refits = f"{counted(found['refits'], 'refit')} on {found['rows_per_refit']:,} of the rows"
    ari = f"a mean ARI of {found['mean_ari']:z.2f}"
    if k == 1:
        return f"Of {refits}, {same_k} gave one cluster too."
    if is_k_in_doubt(summary):
        few = f"only {same_k}" if same_k else "none"
        text = f"The number of clusters is in doubt: of {refits}, {few} found {k:,}. "
        text += f"Their agreement with this answer is {ari}."
    else:
        verdict = found["verdict"].replace("firm", "stable")
        agree = "agrees" if found["refits"] == 1 else "agree"
        text = f"Under subsampling the answer is {verdict}: {refits} {agree} with it at {ari}"
        text += "." if summary["settings"]["k"] else f", and {same_k} found the same k."
    if summary["structure"] == "continuum":
        return f"{text} Slices of a gradient can repeat too, so agreement is no sign of groups."
    if is_unstable(summary):
        return text
    return f"{text} That shows that it repeats, not that the clusters are real or useful."


class Finding(NamedTuple):
    """A trait in words: "Often or Always" for "82%" of a cluster, and "37%" of all."""

    value: str
    in_cluster: str
    in_all: str

    @classmethod
    def of(cls, trait: dict[str, Any]) -> Self:
        if (mean := trait["mean"]) is not None:
            gap = mean - trait["overall_mean"]
            value = f"{'higher' if gap > 0 else 'lower'} on average"
            return cls(value, amount(mean, gap), amount(trait["overall_mean"], gap))
        shares = trait["share"], trait["overall_share"]
        texts = [percent(share) for share in shares]
        if texts[0] == texts[1]:
            texts = [f"{amount(100 * share, 100 * (shares[0] - shares[1]))}%" for share in shares]
        return cls(trait["value"], *texts)


def trait_text(trait: dict[str, Any], titles: Titles) -> str:
    name, found = titles(trait["column"]), Finding.of(trait)
    return f"{name} = {shortened(found.value, 50)}: {found.in_cluster} (all {found.in_all})"


def description(traits: list[dict[str, Any]], titles: Titles) -> list[str]:
    """One cluster's traits among the columns that were clustered, the strongest first."""
    texts = [trait_text(trait, titles) for trait in traits if trait["clustered"]]
    return texts or ["no value stands out"]


def closing_lines(summary: Summary, traits: list[list[dict[str, Any]]]) -> list[str]:
    k, names, questions = summary["n_clusters"], summary["names"], summary["questions"]
    lines, titles = [headline(summary)], parted_titles(summary)
    width = len(f"{max(summary['sizes']):,}")
    for cluster, of_cluster in enumerate(traits[:MAX_CLUSTERS_IN_TERMINAL] if k > 1 else []):
        size, noun = counted(summary["sizes"][cluster], "row").split()
        start = f"{cluster:3}: {size:>{width}} {noun:4} {percent(summary['shares'][cluster]):>4}  "
        texts = [names[cluster]] if names else []
        texts += description(of_cluster, titles)[:TRAITS_IN_TERMINAL]
        lines += [start + texts[0], *(" " * len(start) + text for text in texts[1:])]
    if k > MAX_CLUSTERS_IN_TERMINAL:
        lines.append(f"     and {k - MAX_CLUSTERS_IN_TERMINAL:,} more")
    lines += stability(summary).replace(". ", ".\n").splitlines()
    if agreement := summary["agreement_with_label"]:
        label = short_title(summary["settings"]["label"], questions, 60)
        lines.append(f"Agreement with {label}: ARI {agreement['ari']:z.3f}.")
    return lines + summary["notices"] + [f"Warning: {warning}" for warning in summary["warnings"]]
