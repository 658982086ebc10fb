"""The frame that both reports share. All text is escaped, and a page loads nothing."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import platformdirs

from habos_core import __version__


def render(package: str, template: str, /, **content: Any) -> str:
    """Fills a template from the `templates` folder of `package`. It may extend base.html."""
    return _environment(package).get_template(template).render(content)


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Compiling a report takes longer than filling it. A cache that fails is passed over."""

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _environment(package: str) -> jinja2.Environment:
    # Jinja notices a change of a template, but not of the settings below.
    versions = f"{__version__}-{jinja2.__version__}"
    folder = platformdirs.user_cache_path("habos") / "templates" / versions
    environment = jinja2.Environment(
        bytecode_cache=_CompiledTemplates(str(folder)),
        loader=jinja2.ChoiceLoader([*map(jinja2.PackageLoader, (package, "habos_core"))]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda share: f"{share:.0%}"
    return environment
