"""One column, dictionary-encoded, so that each distinct spelling is looked at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from habos_core.methods.encoding.items import category_text
from habos_core.methods.runtime.threads import map_in_threads, row_slices

# What a typed file says of a column. "labelled" has categories, which may or may not be ranked.
Declared = Literal["text", "measurement", "nominal", "ordinal", "labelled", "tick", "identifier"]
CATEGORICAL = ("nominal", "ordinal", "labelled", "tick")
TEXTS_PER_PIECE = 100_000
SHORT_TEXT = 100
FEW_VALUES = 200  # up to here a call into Arrow costs more than a loop


@dataclass(frozen=True)
class Cells:
    codes: np.ndarray  # into `values`; -1 where a typed file holds nothing
    values: pa.Array  # texts or numbers; declared categories stand in their stated order
    declared: Declared | None = None

    @classmethod
    def of(cls, array: pa.Array, declared: Declared | None = None) -> Self:
        if pa.types.is_floating(array.type):
            array = array.cast(pa.float32()) if pa.types.is_float16(array.type) else array
            array = pc.if_else(pc.is_nan(array), None, array)
        encoded = array.dictionary_encode()
        values, indices = encoded.dictionary, encoded.indices
        if indices.null_count:
            indices = indices.cast(pa.int32()).fill_null(-1)
        if pa.types.is_string(values.type):
            values = values.cast(pa.large_string())
        elif not (pa.types.is_large_string(values.type) or _is_number(values.type)):
            values = as_texts([category_text(value) for value in values.to_pandas()])
        codes = indices.cast(pa.from_numpy_dtype(code_type(len(values))), safe=False)
        return cls(codes.to_numpy(), values, declared)

    @staticmethod
    def joined(parts: Sequence["Cells"]) -> "Cells":
        """One below the other, with each value once and none unused, bar the points of a scale."""
        declared = next((part.declared for part in parts if part.declared), None)
        if declared != "ordinal":  # each batch of a Parquet file may bring all of its values
            parts = [p.compact() if len(p.values) > len(p.codes) else p for p in parts]
        dictionaries = [part.values for part in parts]
        if len({values.type for values in dictionaries}) > 1:
            is_numeric = all(part.is_numeric for part in parts)
            dictionaries = [
                p.values.cast(pa.float64(), safe=False) if is_numeric else p.texts for p in parts
            ]
        merged = pa.concat_arrays(dictionaries).dictionary_encode()
        values, places = merged.dictionary, merged.indices.to_numpy()
        # Sorted codes are most often the final ones too, and are then held only once.
        if len(values) <= FEW_VALUES and (declared not in CATEGORICAL or _is_number(values.type)):
            order = pc.sort_indices(values)
            values, places = values.take(order), np.argsort(order.to_numpy())[places]
        places, spans = (
            places.astype(code_type(len(values))),
            pairwise([0, *accumulate(map(len, dictionaries))]),
        )
        codes = [part.spread(places[a:b], -1) for part, (a, b) in zip(parts, spans, strict=True)]
        whole = Cells(np.concatenate(codes), values, declared)
        return whole if declared == "ordinal" else whole.compact()

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, codes=self.codes[rows])

    @property
    def is_numeric(self) -> bool:
        return _is_number(self.values.type)

    @property
    def indices(self) -> pa.Array:
        return pa.array(self.codes, mask=self.codes < 0)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes.astype(np.intp) + 1, minlength=len(self.values) + 1)[1:]

    @cached_property
    def texts(self) -> pa.Array:
        if pa.types.is_floating(self.values.type):
            return as_texts([category_text(value) for value in self.values.to_numpy()])
        return self.values.cast(pa.large_string()) if self.is_numeric else self.values

    def compact(self) -> "Cells":
        if (is_used := self.counts > 0).all():
            return self
        places = (np.cumsum(is_used) - 1).astype(self.codes.dtype)
        return Cells(self.recoded(places), self.values.filter(is_used), self.declared)

    def spread(self, of_value: np.ndarray, nothing: Any) -> np.ndarray:
        """For each row, what `of_value` holds for its value."""
        return np.concatenate([of_value, np.array([nothing], of_value.dtype)]).take(self.codes)

    def recoded(self, places: np.ndarray) -> np.ndarray:
        if places.dtype == self.codes.dtype and np.array_equal(places, np.arange(len(places))):
            return self.codes
        return self.spread(places, -1)

    def text_at(self, row: int) -> str:
        return "" if self.codes[row] < 0 else str(self.texts[int(self.codes[row])].as_py())

    def as_text(self) -> Any:
        return pd.array(pc.utf8_trim_whitespace(self.texts).take(self.indices), "str")

    def as_written(self) -> Any:
        """For pandas: numbers as numbers, and text as a Categorical where it repeats."""
        if self.is_numeric:
            return pd.array(self.values.to_numpy()).take(self.codes, allow_fill=True)
        if len(self.values) > max(FEW_VALUES, len(self.codes) / 2):
            return self.as_text()
        return pd.Categorical.from_codes(self.codes, pd.Index(self.values.to_pylist(), object))


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def as_texts(texts: Sequence[str | None]) -> pa.Array:
    return pa.array(texts, pa.large_string())


def code_type(values: int) -> type:
    """The narrowest type, as pandas would choose it."""
    return np.int8 if values < 127 else np.int16 if values < 32767 else np.int32


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    """Whether each text matches as a whole. The pattern must suit both Python and RE2.

    Python's engine starts sooner, but only RE2 takes linear time on a long text.
    """
    if len(texts) > FEW_VALUES or max(map(len, few := texts.to_pylist()), default=0) > SHORT_TEXT:
        found = map_in_threads(
            lambda piece: pc.match_substring_regex(texts[piece], f"(?s)^(?:{pattern})$"),
            row_slices(len(texts), TEXTS_PER_PIECE),
            "Reading the columns",
        )
        return np.concatenate([each.to_numpy(zero_copy_only=False) for each in found])
    match = re.compile(pattern, re.ASCII | re.DOTALL).fullmatch
    return np.array([match(text) is not None for text in few], bool)
