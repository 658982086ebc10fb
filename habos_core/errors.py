"""The one error that a user can mend."""

ERROR_MARK = "habos: error: "


class InputError(ValueError):
    """The input or an option is wrong, and the message names the cause.

    Any other exception from habos is a bug in it.

    Examples
    --------
    >>> from habos_core import HABOSPlus, InputError
    >>> try:
    ...     HABOSPlus(n_clusters=3).fit([["a"], ["b"]])
    ... except InputError as error:
    ...     print(error)
    cannot form 3 clusters: the table has only 2 distinct rows
    """


def is_older(version: int, current: int, what: str) -> bool:
    """Whether a pickle needs a migration. One from a newer habos is refused."""
    if version > current:
        raise InputError(f"this {what} was pickled by a newer habos, in format {version}")
    return version < current
