"""Studies that an earlier run took from another config file."""

import json
from typing import Any

from labelspread.experiments.config import Config, ConfigError, parse_config
from labelspread.experiments.parts import write_json
from labelspread.experiments.plan import slug


def definitions(config: Config, studies: list[str]) -> dict[str, Any]:
    """The part of a config that some studies need."""
    whole = json.loads(config.model_dump_json(by_alias=True, exclude_defaults=True))
    used = {"studies": studies, "datasets": [name for study in studies for name in config.studies[study].datasets]}
    used["methods"] = [name for study in studies for name in config.studies[study].methods] + config.leaderboard
    return {section: {name: whole[section][name] for name in names} for section, names in used.items()}


def remember_studies(config: Config) -> None:
    """Store each study's definition beside its parts, so that a later run with another config file still shows it."""
    for study in config.run:
        write_json(config.results / "parts" / slug(study) / "study.json", definitions(config, [study]))


def with_remembered_studies(config: Config) -> Config:
    for path in sorted((config.results / "parts").glob("*/study.json")):
        stored = json.loads(path.read_bytes())
        if stored["studies"].keys() - config.studies.keys():
            current = json.loads(config.model_dump_json(by_alias=True, exclude_defaults=True))
            added = {
                section: {name: entry for name, entry in stored[section].items() if name not in current[section]}
                for section in stored
            }
            try:
                config = parse_config(current | {section: current[section] | added[section] for section in stored})
            except ConfigError as error:
                print(f"Left out {path.parent}: {error}")
    return config
