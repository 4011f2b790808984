"""What a table or a figure is drawn from."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

PLACE = ["dataset", "setting", "percent_labeled"]


@dataclass(frozen=True)
class Findings:
    """One study. `means` has a row for each cell; where any trial is not `ok`, `gap` says why and `ours` is NaN."""

    name: str
    slug: str
    entry: dict[str, Any]
    titles: dict[str, str]
    means: pd.DataFrame
    details: list[dict[str, Any]]
    reproduction: pd.DataFrame
    performance: pd.DataFrame
    published_performance: pd.DataFrame
    on_leaderboard: bool
    leaderboard: Any

    @property
    def title(self) -> str:
        return self.entry.get("title") or self.name

    def methods(self, variants: bool = False) -> list[str]:
        """The study's own methods that have cells: those of the main table, or the others."""
        ran = set(self.means.method)
        return [
            m
            for m in dict.fromkeys(self.entry["methods"])
            if m in ran and (m in self.entry.get("variants", [])) == variants
        ]

    @property
    def gaps(self) -> pd.DataFrame:
        return self.means[self.means.gap.notna()]
