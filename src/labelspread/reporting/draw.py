"""Drawing every table and figure of the findings, and the page that holds them."""

import base64
import importlib
import json
from pathlib import Path
from typing import Any

import jinja2
import matplotlib

from labelspread.reporting.catalog import FORMATS, LEADERBOARD, VIEWS, View, views_of
from labelspread.reporting.findings import Findings
from labelspread.reporting.style import SETTINGS

MANIFEST = ".drawn.json"


def draw_all(studies: list[Findings], page: dict[str, Any], folder: Path) -> None:
    """`page` has the provenance, config_text, agreement and recorded of the report."""
    manifest = folder / MANIFEST
    # Only what an earlier call drew is removed, never a file of the user's.
    for name in json.loads(manifest.read_bytes()) if manifest.exists() else []:
        (folder / name).unlink(missing_ok=True)
    views = [
        (study, VIEWS[name])
        for study in studies
        for name in views_of(study.entry) + (LEADERBOARD if study.on_leaderboard else [])
    ]
    manifest.write_text(
        json.dumps([f"{view.stem(study.slug)}.{form}" for study, view in views for form in FORMATS[view.folder]])
    )
    drawn: dict[str, list[dict[str, Any]]] = {study.name: [] for study in studies}
    with matplotlib.rc_context(SETTINGS):
        for study, view in views:
            drawn[study.name].append(_draw(study, view, folder, page["recorded"]))
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."), autoescape=True, undefined=jinja2.StrictUndefined
    )
    html = templates.get_template("report.html").render(studies=studies, drawn=drawn, **page)
    (folder / "report.html").write_text(html, encoding="utf-8")


def _draw(study: Findings, view: View, folder: Path, recorded: bool) -> dict[str, Any]:
    module, function = view.drawn_by.split(".")
    drawing = getattr(importlib.import_module(f"{__package__}.{module}"), function)(study)
    stem = folder / view.stem(study.slug)
    stem.parent.mkdir(exist_ok=True)
    notes = ["Recorded run."] * recorded + [f"Incomplete: {len(study.gaps)} cell(s) have no result."] * bool(
        len(study.gaps)
    )
    shown = {"caption": view.caption, "stem": view.stem(study.slug), "table": None, "png": None}
    if view.folder == "tables":
        for form in FORMATS["tables"]:
            text = getattr(drawing, f"as_{form}")(" ".join([f"{study.title}.", *notes, view.caption]))
            stem.with_suffix(f".{form}").write_text(text, encoding="utf-8")
        return shown | {"table": drawing}
    if notes:
        drawing.suptitle(" ".join(notes), size=6, color="0.35", x=0.99, ha="right")
    drawing.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})
    drawing.set_layout_engine("none")  # already laid out
    drawing.savefig(stem.with_suffix(".png"))
    return shown | {
        "png": base64.b64encode(stem.with_suffix(".png").read_bytes()).decode(),
        "inches": drawing.get_figwidth(),
    }
