"""What a caller may say about a file, and the limits on it."""

from typing import Any, Literal, get_args, get_origin

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from habos_core.errors import InputError

Format = Literal["csv", "xlsx", "parquet", "sav", "dta", "sas", "r", "arff", "libsvm", "baskets"]

# These two hold for a table that is read whole, and not for one that is streamed.
MAX_FILE_BYTES = 8_000_000_000
MAX_CELLS = 1_000_000_000

MAX_COLUMNS = 20_000
MAX_SPARSE_COLUMNS = 5_000_000
MAX_SHEET_CELLS = 250_000_000
MAX_ROW_CHARACTERS = 50_000_000
# A packed file may unpack to this size, or to this multiple of its own if that is more.
MAX_UNPACKED_BYTES, MAX_PACKING = 1_000_000_000, 100

ERROR_CELLS = ("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
MISSING_MARKERS = (
    *("?", "NA", "N/A", "#N/A", "#NA", "<NA>", "n.a.", "NaN", "null", "\\N"),
    *ERROR_CELLS,
)


def option(default: Any, description: str, metavar: str = "", flag: str = "", **bounds: Any) -> Any:
    """A field of `Options`. Its flag is its name with dashes, unless `flag` spells it otherwise."""
    for_flag: dict[str, Any] = {"metavar": metavar, "flag": flag}
    return Field(default, description=description, json_schema_extra=for_flag, **bounds)


class Options(BaseModel):
    """Each field is a keyword in Python, a key in YAML and a flag on the command line.

    A command's --help imports its subclasses, so their modules import neither NumPy nor pandas.
    """

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @classmethod
    def takes_list(cls, name: str) -> bool:
        annotation = cls.model_fields[name].annotation
        return list in map(get_origin, (annotation, *get_args(annotation)))

    @classmethod
    def name_of(cls, key: str) -> str:
        """A key may be spelt as its flag is: `skip-line` or `skip_line` for `skip_lines`."""
        name = key.lstrip("-").replace("-", "_")
        extra = getattr(cls.model_fields.get(f"{name}s"), "json_schema_extra", None)
        return f"{name}s" if extra and name not in cls.model_fields else name

    @model_validator(mode="before")
    @classmethod
    def _spelt_as_flags(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        named = {cls.name_of(str(key)): value for key, value in given.items()}
        if len(named) < len(given):
            raise InputError(f"one of {', '.join(map(str, given))} is given in two spellings")
        return named

    @field_validator("*", mode="before")
    @classmethod
    def _one_for_a_list(cls, value: Any, field: ValidationInfo) -> Any:
        is_one = isinstance(value, str | int | float)
        return [value] if is_one and cls.takes_list(str(field.field_name)) else value


class Reading(Options):
    """How a file is saved. Whatever is left at None is worked out from the file."""

    format: Format | None = option(None, f"{', '.join(get_args(Format))}; else by the name.")
    encoding: str | None = option(None, "The text encoding, such as cp1252.")
    separator: str | None = option(None, "One character, or the word tab or space.")
    decimal: Literal[".", ","] | None = option(None, "The decimal mark: a point or a comma.")
    header: bool | None = option(None, "Whether the first line names the columns.")
    header_lines: PositiveInt | None = option(None, "The header has this many lines.", "N")
    sheet: str | None = option(None, "A workbook's sheet or an .rda file's table, by name.")
    start_line: PositiveInt | None = option(None, "The table starts on this line.", "N")
    end_line: PositiveInt | None = option(None, "The table ends on this line.", "N")
    skip_lines: list[PositiveInt] = option([], "Leave this line out.", "N", "--skip-line")
    missing: list[str] | None = option(None, "Marks a gap, in place of NA.")
    keep_case: bool = option(False, "Tell A from a in cells.")
    keep_spelling: bool = option(False, "Tell 3.1 from 3.10.")

    @field_validator("separator")
    @classmethod
    def _one_character(cls, text: str | None) -> str | None:
        text = {"tab": "\t", "\\t": "\t", "space": " "}.get(text or "", text)
        if text is not None and (len(text) != 1 or text in '"\r\n'):
            raise InputError("must be one character, or the word tab or space")
        return text

    def wants(self, line: int) -> bool:
        is_within = (self.start_line or 1) <= line <= (self.end_line or line)
        return is_within and line not in self.skip_lines


def check_limit(count: float, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"it has more than {limit:,} {what}, which is the limit")


def check_unpacked(size: int, packed_size: int) -> None:
    limit = max(MAX_UNPACKED_BYTES, MAX_PACKING * packed_size)
    check_limit(size, limit, "bytes when unpacked")
