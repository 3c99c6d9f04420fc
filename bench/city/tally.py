"""The account of an import: what was read, and what was left out and why."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from bench.arrays import Array

OUTSIDE = "outside the study area"


@dataclass
class Tally:
    """For one layer."""

    read: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def drop(self, frame: pd.DataFrame, rows: "Array | pd.Series", reason: str) -> pd.DataFrame:
        """The frame without the rows that are marked true."""
        marked = np.asarray(rows, dtype=bool)
        if not marked.any():
            return frame
        self.dropped[reason] += int(marked.sum())
        return frame[~marked]

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
