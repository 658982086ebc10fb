"""Escapes text that a spreadsheet would run as a formula."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

FORMULA = r"(?s)^[\s\xa0]*[=+\-@]."
SIGNED_NUMBER = r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
# One signed word, as an identifier can be, calls nothing. It stays, to join back onto the input.
HARMLESS = rf"^({SIGNED_NUMBER}|[+-][\w-]+)$"


def escaped(column: pd.Series) -> pa.Array:
    texts = pa.table({"": column.astype("str")})[0].cast(pa.large_string())
    if holds_any(texts := pa.concat_arrays(texts.chunks), b"=+-@"):
        is_formula = pc.match_substring_regex(texts, FORMULA)
        is_formula = pc.and_not(is_formula, pc.match_substring_regex(texts, HARMLESS))
        texts = pc.if_else(is_formula, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
    return texts


def holds_any(texts: pa.Array, marks: bytes) -> bool:
    """A search of the array's bytes is far quicker than a pattern."""
    held = texts.buffers()[2].to_pybytes()
    return any(mark in held for mark in marks)
