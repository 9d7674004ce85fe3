"""Reports are single pages that work offline. Users' text in them is always escaped."""

from pathlib import Path

import jinja2

from restyle.files import write_text
from restyle.locations import PACKAGE


def write_report(template: str, output: Path, **values: object) -> None:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PACKAGE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    write_text(output, pages.get_template(template).render(values))
