"""What a caller may say about a file, and the limits on it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, PositiveInt, field_validator

from habos_core.errors import InputError

Format = Literal["csv", "xlsx", "parquet", "arff", "libsvm", "baskets"]

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_COLUMNS = 20_000
MAX_SPARSE_COLUMNS = 5_000_000
MAX_CELLS = 250_000_000

MISSING_MARKERS = ["?", "NA", "N/A", "#N/A", "#NA", "<NA>", "n.a.", "NaN", "null", "\\N"]


class Reading(BaseModel):
    """Whatever is left at None is worked out from the file."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    format: Format | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    sheet: str | None = None
    start_line: PositiveInt | None = None
    skip_lines: list[PositiveInt] = []
    missing: list[str] | None = None
    keep_case: bool = False

    @field_validator("separator")
    @classmethod
    def _one_character(cls, text: str | None) -> str | None:
        text = {"tab": "\t", "\\t": "\t", "space": " "}.get(text or "", text)
        if text is not None and (len(text) != 1 or text in '"\r\n'):
            raise InputError("must be one character, or the word tab or space")
        return text


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"it has more than {limit:,} {what}, which is the limit")
