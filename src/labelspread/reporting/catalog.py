"""Every kind of table and figure. Light enough for the Snakefile to name the files from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

FORMATS = {"tables": ("csv", "md", "tex"), "figures": ("pdf", "png")}


@dataclass(frozen=True)
class View:
    name: str
    folder: str
    suffix: str
    drawn_by: str  # module.function, within this package

    @property
    def caption_file(self) -> Path:
        """One text serves our report and Snakemake's."""
        return Path(__file__).with_name("captions") / f"{self.name}.rst"

    @property
    def caption(self) -> str:
        return self.caption_file.read_text(encoding="utf-8").strip()

    def stem(self, study_slug: str) -> str:
        return f"{self.folder}/{study_slug}{self.suffix}"


VIEWS = {
    view.name: view
    for view in (
        View("table", "tables", "", "tables.accuracy"),
        View("variants", "tables", "-variants", "tables.variants"),
        View("layer-table", "tables", "", "tables.by_method"),
        View("published", "tables", "-published", "tables.beside_published"),
        View("apr", "tables", "-apr", "tables.performance_beside_published"),
        View("heatmaps", "figures", "", "heatmaps.heatmaps"),
        View("runtime", "figures", "", "curves.runtime"),
        View("layers", "figures", "-layers", "heatmaps.layers"),
        View("weights", "figures", "-weights", "heatmaps.weights"),
        View("convergence", "figures", "-convergence", "curves.convergence"),
        View("leaderboard", "tables", "-leaderboard", "tables.leaderboard"),
        View("leaderboard-cells", "tables", "-leaderboard-cells", "tables.leaderboard_cells"),
        View("ranks", "figures", "-ranks", "rankings.critical_difference"),
        View("cost", "figures", "-cost", "rankings.cost"),
    )
}
LEADERBOARD = ["leaderboard", "leaderboard-cells", "ranks", "cost"]


def views_of(study: dict[str, Any]) -> list[str]:
    """The views of a study's config entry, the leaderboard's aside."""
    compared = {"nhols": ["published"], "multilayer": ["published", "apr"]}.get(study.get("published") or "", [])
    return list(dict.fromkeys([*study.get("outputs", ["table"]), *compared]))
