"""Read a table of any format: find its header and columns, and drop blank rows."""

import html
import logging
import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from restyle.config.base import Column, File
from restyle.errors import UserError
from restyle.io.case_folding import fold
from restyle.io.file_formats import RECORD_FORMATS, suffix
from restyle.io.table_formats import COMMENT_MARKS, TOP_ROWS, Row, read_sheets
from restyle.io.table_writer import unescape_formula

log = logging.getLogger(__name__)

MEASUREMENT = re.compile(r"[-+$€£¥]? ?[.,]?\d[\d.,]*(e[-+]?\d+)? ?(%|°?[a-z]{0,3})")  # `3,5 kg`.
MAX_GRADES = 11  # Numbers as labels that need no remark, as in a rating from 0 to 10.


def read_table(
    file: File, columns: Sequence[Column], header: bool = True
) -> tuple[pd.DataFrame, list[int]]:
    """Read a whole table as text, indexed by line, with the positions of the wanted columns."""
    header = header or suffix(file) in RECORD_FORMATS
    names = [fold(column) for column in columns if isinstance(column, str)]
    if names and not header:
        raise UserError(f"{file} has `header: false`, so give its columns as numbers, from 1.")
    name, rows, top = _find_header(file, names)
    width = len(rows[top][1]) if header and not name else max(len(cells) for _, cells in rows)
    if not header:
        width = _usual_width(rows) if not name else width
    titles = [cell.strip() for cell in rows[top][1]] if header else []
    titles += [str(number + 1) for number in range(len(titles), width)]

    folded, body = list(map(fold, titles)), {}
    for line, cells in rows[top + 1 :] if header else rows:
        if any(map(str.strip, cells[width:])):
            raise UserError(
                f"{file}, line {line}: {len(cells)} cells, where the table has {width}. "
                "Put quotes around text that holds the separator."
            )
        if not (header and cells[0].strip() == titles[0] and list(map(fold, cells)) == folded):
            cells = cells[:width] + [""] * (width - len(cells))
            body[line] = [unescape_formula(html.unescape(c) if file.unescape else c) for c in cells]

    places = []
    for column in columns:
        if isinstance(column, int) and column > width:
            raise UserError(f"{file} has no column {column}: it has {width}.")
        if isinstance(column, str) and folded.count(fold(column)) > 1:
            raise UserError(f"{file} has two columns named '{column}'. Give the column's number.")
        places.append(column - 1 if isinstance(column, int) else folded.index(fold(column)))
    return pd.DataFrame(list(body.values()), list(body), titles, dtype=str), places


def read_word_list(file: File) -> list[Row]:
    """Read rows of a few words and numbers, such as rated pairs, without their blank cells.

    No header is looked for. In text, spaces may separate the cells, and lines may be comments.
    """
    sheet, rows, _ = _find_header(file, [], word_list=True)
    rows = rows[1:] if suffix(file) in RECORD_FORMATS else rows
    filled = [(line, list(filter(None, map(str.strip, cells)))) for line, cells in rows]
    return [row for row in filled if not (sheet and row[1][0].startswith(COMMENT_MARKS))]


def read_column(
    path: str | Path, column: Column, header: bool, encoding: str, sheet: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """A table that is to get a column of results, and the cells that those will be made from."""
    table, [place] = read_table(
        File(path=str(path), encoding=encoding, sheet=sheet), [column], header
    )
    return table, list(table.iloc[:, place])


def _usual_width(rows: Sequence[Row]) -> int:
    return Counter(len(cells) for _, cells in rows[:TOP_ROWS]).most_common(1)[0][0]


def _find_header(
    file: File, names: Sequence[str], word_list: bool = False
) -> tuple[str, list[Row], int]:
    """Return the sheet's name, its rows, and which of them is the header, below any title."""
    found, seen = [], []
    for name, rows in read_sheets(file, names, word_list).items():
        filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows[:TOP_ROWS]]
        if not rows:
            continue
        usual = Counter(filled).most_common(1)[0][0]
        first_full = next(
            i for i, count in enumerate(filled) if count >= min(usual, max(2, usual - 1))
        )
        seen += [cell.strip() for cell in rows[first_full][1] if cell.strip()]
        named = [i for i in range(len(filled)) if set(names) <= set(map(fold, rows[i][1]))]
        if named:
            found.append((name, rows, named[0] if names else first_full))
    if len(found) > 1:
        listed = ", ".join(name for name, _, _ in found)
        raise UserError(f"{file} has several such tables. Set `sheet` to one of: {listed}.")
    if not seen:
        raise UserError(f"{file} is empty.")
    if not found:
        missing = next((name for name in names if name not in map(fold, seen)), names[0])
        raise UserError(
            f"{file} has no column '{missing}'. Its columns: {', '.join(c[:40] for c in seen)}. "
            "If it has no header, say so and give column numbers."
        )
    return found[0]


def read_labelled(
    file: File, text: Column, label: Column, header: bool = True, separator: str | None = None
) -> pd.DataFrame:
    """Read the columns `text` and `label`. `attrs["notes"]` says what was left out or merged.

    With a `separator`, each of a row's labels gets a row of its own, under the same line number.
    """
    table, places = read_table(file, [text, label], header)
    if places[0] == places[1]:
        raise UserError(f"{file}: `text` and `label` name the same column.")
    rows = pd.DataFrame({"text": table.iloc[:, places[0]], "label": table.iloc[:, places[1]]})
    if separator:
        rows["label"] = [_split_list(cell, separator) for cell in rows["label"]]
        rows = rows.explode("label").astype(str)
    rows, notes = drop_blank(rows, file)
    usual: dict[str, str] = {}
    for spelling, _ in Counter(rows["label"]).most_common():
        if usual.setdefault(fold(spelling), spelling) != spelling:
            notes.append(f"{file}: read the label '{spelling}' as '{usual[fold(spelling)]}'.")
            log.warning(notes[-1])
    rows["label"] = [usual[fold(spelling)] for spelling in rows["label"]]
    if _are_measurements(usual):
        notes.append(
            f"{file}: the column '{label}' holds {len(usual)} different numbers, and each becomes "
            "a class. If they are measurements, name another `label` column or group them first."
        )
        log.warning(notes[-1])
    rows.attrs["notes"] = notes
    return rows


def _split_list(cell: str, separator: str) -> list[str]:
    """The cell's parts, or one blank. pandas and JSON write lists in brackets and quotes."""
    bracketed = (cell := cell.strip()).startswith("[") and cell.endswith("]")
    parts = cell[1:-1].split(separator) if bracketed else cell.split(separator)
    return list(filter(None, (p.strip().strip("'\"" * bracketed) for p in parts))) or [""]


def _are_measurements(labels: Collection[str]) -> bool:
    """Whether the labels are many and nearly all numbers, and are not classes counted off."""
    numbers = sum(bool(MEASUREMENT.fullmatch(label)) for label in labels)
    counted_off = set(labels) <= set(map(str, range(len(labels) + 1)))
    return len(labels) > MAX_GRADES and numbers >= 0.9 * len(labels) and not counted_off


def drop_blank(rows: pd.DataFrame, file: File) -> tuple[pd.DataFrame, list[str]]:
    """Strip cells, and drop rows with a blank one. Return the rest, and notes on the drops."""
    rows, notes = rows.assign(**{name: cells.str.strip() for name, cells in rows.items()}), []
    for column in rows.columns:
        if len(lines := rows.index[rows[column] == ""]):
            some = ", ".join(map(str, lines[:5])) + (", ..." if len(lines) > 5 else "")
            notes.append(f"{file}: left out {len(lines)} rows with no {column} (line {some}).")
            log.warning(notes[-1])
            rows = rows.drop(lines)
    return rows, notes
