"""What the reader decided about a file, with the flag that overrides it."""

from dataclasses import dataclass

from habos_core.notices import Notice

SENTENCES = {
    "encoding": "Guessed the text encoding {}. (--encoding)",
    "bad_bytes": "Some bytes are not valid {}, and were read as \ufffd. (--encoding)",
    "separator": "Cells are separated by {}. (--separator)",
    "only_sheet": "Read the sheet {!r}. (--sheet)",
    "largest_sheet": "Read the sheet {!r}, the largest of {}. (--sheet)",
    "parent_sheet": "Read the sheet {!r}, to whose rows those of {!r} belong. (--sheet)",
    "r_table": "Read the table {!r}. (--sheet)",
    "error_cells": "The sheet has {}, such as #DIV/0!, taken as missing.",
    "title": "Skipped a title: the table starts on line {}. (--start-line)",
    "header": "Line {} is the header. (--no-header)",
    "header_lines": "The header has {} lines, from line {}. (--header-lines)",
    "header_rows": "The header runs on for {} of the DataFrame, left out. (--header-lines)",
    "no_header": "There is no header: columns are named column_1, column_2, ... (--header)",
    "row_names": "The header is one name short, as R writes it: lines start with 'row_name'.",
    "unnamed": "Named the columns that had no name: {}.",
    "renamed": "Gave a suffix to names that stood twice: {}.",
    "blank_rows": "Skipped {}.",
    "header_repeats": "Skipped repeats of the header on these lines: {}.",
    "footnotes": "Skipped notes below the table, from line {}. (--end-line)",
    "totals": "Left out line {}, which holds totals. (--end-line)",
    "declared": "Used the labels, missing codes and measurement levels that the {} file declares.",
    "unstated_order": "The file calls {} ordered, but does not store the order. (--ordinal)",
    "libsvm_label": "The first field of each line is the column 'label'; it is not clustered.",
}


@dataclass(frozen=True)
class FileDecision(Notice):
    topic: str  # a key of SENTENCES
    facts: tuple[object, ...] = ()

    def __str__(self) -> str:
        return SENTENCES[self.topic].format(*self.facts)


def decided(topic: str, *facts: object) -> FileDecision:
    return FileDecision(topic, facts)
