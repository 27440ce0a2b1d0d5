"""Lists, arrays and DataFrames become one kind of table, all numbers, for the algorithms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from course_lib.validation import is_usable


@dataclass
class Table:
    """`values[column, row]` is a number, or in a text column the position of its category."""

    values: np.ndarray
    names: list[str]
    categories: dict[int, list[str]]  # for each text column, its values in sorted order

    @property
    def n_rows(self) -> int:
        return self.values.shape[1]

    @classmethod
    def read(cls, X: Any, names: Sequence[str] | None = None) -> Self:
        """Check X and encode it. Columns are called x0, x1, ... unless they have names."""
        cells = _as_grid(X)
        n_columns = cells.shape[1]
        if names is None:
            names = getattr(X, "columns", [f"x{column}" for column in range(n_columns)])
        if len(names) != n_columns:
            raise ValueError(f"X has {n_columns} columns, but {len(names)} are expected")
        table = cls(np.empty(cells.shape[::-1]), [str(name) for name in names], {})
        for column, name in enumerate(table.names):
            if _is_text(cells[:, column], name):
                found, table.values[column] = np.unique(cells[:, column], return_inverse=True)
                table.categories[column] = [str(category) for category in found]
            else:
                table.values[column] = cells[:, column]
        return table

    def block(self, columns: list[int], rows: np.ndarray) -> np.ndarray:
        """A copy of these rows' values, with one line for each of these columns."""
        return np.array([self.values[column][rows] for column in columns])

    def group(self, column: int, rows: np.ndarray) -> dict[str, np.ndarray]:
        """These rows, grouped by their value in a text column."""
        codes = self.values[column, rows].astype(int)
        order = np.argsort(codes, kind="stable")
        found, starts = np.unique(codes[order], return_index=True)
        groups = np.split(rows[order], starts[1:])
        return {self.categories[column][code]: group for code, group in zip(found, groups)}


@dataclass
class Columns:
    """What a model remembers about the columns that it was fitted on."""

    names: list[str]
    text: set[int]
    named: bool  # whether the names came from the user

    def read(self, X: Any) -> Table:
        """New rows, which must have the same columns."""
        given = [str(name) for name in getattr(X, "columns", self.names)]
        if self.named and given != self.names:
            raise ValueError(f"the model was fitted on the columns {self.names}, not {given}")
        table = Table.read(X, self.names)
        for column in self.text ^ set(table.categories):
            kind = "text" if column in self.text else "numbers"
            raise ValueError(f"column {self.names[column]!r} held {kind} in training, but not here")
        return table


def _as_grid(X: Any) -> np.ndarray:
    """X as a two-dimensional array in which numbers are still numbers."""
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix: pass X.toarray() instead")
    cells = np.asarray(X) if hasattr(X, "shape") else np.array(X, dtype=object)
    if cells.size == 0:
        raise ValueError("X is empty: at least one row and one column are needed")
    if cells.ndim == 1 and all(np.ndim(row) == 1 for row in cells):
        odd = next((i for i, row in enumerate(cells) if len(row) != len(cells[0])), None)
        if odd is not None:
            raise ValueError(
                f"row {odd} of X has {len(cells[odd])} values, but row 0 has {len(cells[0])}"
            )
    if cells.ndim != 2:
        raise ValueError("X must be two-dimensional: a list of rows, such as [[1.5], [2.0]]")
    return cells


def _is_text(cells: np.ndarray, name: str) -> bool:
    """Whether a column is all text or all numbers. Anything else is an error."""
    is_numeric = cells.dtype.kind in "biuf" or set(map(type, cells)) <= {int, float}
    if is_numeric and np.isfinite(cells.astype(float)).all():
        return False
    for row, cell in enumerate(cells):
        if not is_usable(cell):
            raise ValueError(
                f"column {name!r} has {cell} in row {row}: expected text or a finite number. "
                f"This is a {type(cell).__name__}. Convert such a column to float or str, "
                "and fill in missing values (NaN, None) or drop their rows"
            )
        if isinstance(cell, str) != isinstance(cells[0], str):
            raise ValueError(
                f"column {name!r} mixes text and numbers: "
                f"{cells[0]!r} in row 0, {cell!r} in row {row}"
            )
    return isinstance(cells[0], str)
