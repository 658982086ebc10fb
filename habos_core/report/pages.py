"""Fills the HTML templates. All text is escaped, and a page loads nothing."""

from functools import cache
from typing import Any

import jinja2

from habos_core.report.tables import is_numeric, text_rows


def render(template: str, **content: Any) -> str:
    return _environment().get_template(template).render(content)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("habos_core.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"text_rows": text_rows, "is_numeric": is_numeric}
    environment.filters["percent"] = lambda share: f"{share:.0%}"
    return environment
