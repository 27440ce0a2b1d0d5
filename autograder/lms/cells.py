"""A CSV file as cells that know their place, so that one can change and the rest stay.

The csv module cannot do this: it forgets how each cell was quoted and each line ended.
"""

import re
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    """`value` is without quotes and padding; `start` and `end` take them in."""

    value: str
    start: int
    end: int
    lacking: int = 0  # separators to add first, when the line stops short of this cell


@dataclass(frozen=True)
class Row:
    """The cells of one record."""

    cells: list[Cell]

    def cell(self, column: int) -> Cell:
        """The cell in this column, which is empty if the line is too short."""
        if column < len(self.cells):
            return self.cells[column]
        end = self.cells[-1].end
        return Cell("", end, end, lacking=column - len(self.cells) + 1)

    def __getitem__(self, column: int) -> str:
        return self.cell(column).value

    @property
    def values(self) -> list[str]:
        return [cell.value for cell in self.cells]


def parse(text: str, separator: str) -> list[Row]:
    """The rows that hold anything; none at all if quotes do not pair up with this separator."""
    field = re.compile(
        rf'(?: *"((?:[^"]++|"")*+)" *|(?!")([^{separator}\r\n]*+))({separator}|\r\n|\r|\n|\Z)'
    )
    rows, cells = [], []
    position = 1 if text.startswith("\ufeff") else 0
    while match := field.match(text, position):
        value = match[2] if match[1] is None else match[1].replace('""', '"')
        cells.append(Cell(unicodedata.normalize("NFKC", value.strip()), position, match.start(3)))
        position = match.end()
        if match[3] != separator:
            if any(cell.value for cell in cells):
                rows.append(Row(cells))
            cells = []
        if not match[3]:
            return rows
    return []


def rewrite(text: str, separator: str, changes: list[tuple[Cell, str]]) -> str:
    """The text with new values in these cells. A quoted cell stays quoted."""
    pieces, position, added = [], 0, 0
    for cell, value in sorted(changes, key=lambda change: (change[0].start, change[0].lacking)):
        if text[cell.start : cell.end].startswith('"') or re.search(f'["{separator}\r\n]', value):
            value = '"' + value.replace('"', '""') + '"'
        if cell.start > position:
            added = 0
        pieces += [text[position : cell.start], separator * (cell.lacking - added), value]
        position, added = cell.end, cell.lacking
    return "".join(pieces) + text[position:]


def number(value: str) -> float | None:
    """The number in a cell such as 7.5, 7,50 or 1.000,00; None if it holds something else."""
    whole = r"-?\d+|\d{1,3}(?:[.,\s]\d{3})+(?=[.,])"
    match = re.fullmatch(rf"({whole})(?:[.,](\d+))?([eE][+-]?\d\d?)?", value)
    if not match:
        return None
    return float(re.sub(r"[.,\s]", "", match[1]) + "." + (match[2] or "0") + (match[3] or ""))
