"""What counts as a method's labels, whether they come from Python, a program or a file."""

from typing import Any

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.inputs import as_label_codes

NO_LABEL = ["", "NA", "<NA>", "nan", "-nan", "NaN", "NAN"]  # as languages print a missing number


def label_codes(labels: Any, rows: int) -> np.ndarray:
    """Integers are numbered from 0 in rising order, and other labels as they appear.

    A fraction is refused, as it is a probability or a distance that was returned by mistake.
    """
    codes = as_label_codes(labels, rows)
    values = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object)
    if pd.api.types.infer_dtype(values) == "integer":
        return np.unique(values, return_inverse=True)[1]
    first_rows = np.unique(codes, return_index=True)[1]
    texts = pd.Series([str(label).strip() for label in values[first_rows]])
    numbers = pd.to_numeric(texts, errors="coerce")
    is_wrong = texts.isin(NO_LABEL) | np.isinf(numbers) | (numbers % 1 > 0)
    if is_wrong.any():
        raise InputError(
            f"a label must be a word or a whole number, but that of row "
            f"{first_rows[is_wrong.idxmax()] + 1} is {texts[is_wrong.idxmax()]!r}"
        )
    return codes
