"""The frame that both reports share. All text is escaped, and a page loads nothing."""

from functools import cache
from typing import Any

import jinja2


def render(package: str, template: str, /, **content: Any) -> str:
    """Fills a template from the `templates` folder of `package`. It may extend base.html."""
    return _environment(package).get_template(template).render(content)


@cache
def _environment(package: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*map(jinja2.PackageLoader, (package, "habos_core"))]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda share: f"{share:.0%}"
    return environment
