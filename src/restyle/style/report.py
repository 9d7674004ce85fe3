"""The style report: the scores, the best heads, and every rewrite with its edits marked."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from restyle.report import write_report
from restyle.style.edits import Edit, segments


def style_report(
    name: str, metrics: dict[str, Any], rewrites: pd.DataFrame, heads: pd.DataFrame, output: Path
) -> None:
    rows = [
        (row, list(segments(row.source, [Edit(*edit) for edit in json.loads(row.edits)])))
        for row in rewrites.itertuples()
    ]
    best = heads.head(5).to_dict("records")
    write_report("style.html", output, name=name, metrics=metrics, rows=rows, heads=best)
