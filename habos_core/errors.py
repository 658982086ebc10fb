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
