"""The errors that a user can mend, which get one line and no traceback."""

MISTAKES = (ValueError, OSError, MemoryError)
MISTAKE_MARK = "habos: error: "


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "there is not enough memory for this table"
    if isinstance(error, OSError) and error.filename:
        return f"cannot use {error.filename}: {error.strerror}"
    return str(error)
