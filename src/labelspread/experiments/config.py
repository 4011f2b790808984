"""The config's one typed definition. `workflow/schemas/config.schema.json` is generated from it."""

import difflib
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from labelspread.datasets.inputs import File, Inputs

GENERATOR_PARAMETERS = {
    "block_model": {"sizes", "p_in", "ratio"},
    "growing_block_model": {"n", "ratio"},
    "informative": {"n", "std"},
    "noisy": {"n", "std"},
    "complementary": {"n", "std"},
}
ORIGINAL = "original"


class ConfigError(ValueError):
    """The config cannot be run. The message names the key."""


def require_known(name: Any, known: Iterable[str], what: str, where: str = "") -> None:
    if name not in (known := list(known)):
        folded = {other.casefold(): other for other in known}
        nearest = difflib.get_close_matches(str(name).casefold(), folded, n=1, cutoff=0)
        hint = f"; did you mean {folded[nearest[0]]!r}?" if nearest else ""
        raise ConfigError(f"{where}{': ' * bool(where)}unknown {what} {name!r}{hint}")


def _numbers_from_text(value: Any) -> Any:
    """YAML 1.1 reads 1e-6 as text."""
    if isinstance(value, dict):
        return {key: _numbers_from_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_numbers_from_text(item) for item in value]
    return float(value) if isinstance(value, str) and re.fullmatch(r"[+-]?\d+\.?\d*[eE][+-]?\d+", value) else value


def _plain_name(name: str) -> str:
    if not re.fullmatch(r"[^\s=+@-].{0,99}", name) or not name.isprintable():
        raise ValueError("a name is 1 to 100 characters, and does not start with a space or = + - @ (a formula)")
    return name


Params = Annotated[dict[str, Any], AfterValidator(_numbers_from_text)]
Name = Annotated[str, AfterValidator(_plain_name)]
Percent = Annotated[float, Field(gt=0, lt=100)]
Positive = Annotated[int, Field(gt=0)]
Output = Literal["table", "variants", "layer-table", "heatmaps", "runtime", "layers", "weights", "convergence"]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, ser_json_inf_nan="constants")

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else []:
            require_known(key, [field.alias or name for name, field in cls.model_fields.items()], "key")
        return given


class DatasetEntry(Strict, Inputs):
    facebook100: File | None = Field(None, description="a Facebook100 .mat file; the classes are the dorms")
    reader: Literal["facebook100", "uci", "idx", "multilayer", "digits"] | None = Field(
        None, description="for downloads"
    )
    downloads: list[str] = Field([], description="the reader's files, as named in the sources file")
    generator: Literal["block_model", "growing_block_model", "informative", "noisy", "complementary"] | None = None
    params: Params = Field({}, description="the generator's parameters; a study's settings override them")
    n_neighbors: Positive = Field(6, description="for points: how many other points each is linked to")
    self_loops: bool = Field(True, description="for points: whether each is linked to itself")
    features: Positive | File | None = Field(
        None, description="how many principal components of the points, or a file like `points`"
    )
    feature_unit: float = Field(1, gt=0, description="the features are divided by this")
    n_layers: Positive | None = Field(
        None, description="for the single-layer methods; by default, the number of edge files"
    )

    @property
    def files(self) -> list[Path]:
        return super().files + [path for path in (self.facebook100, self.features) if isinstance(path, Path)]

    @property
    def has_points(self) -> bool:
        return bool(self.points) or self.reader in ("uci", "idx", "digits")

    def kinds(self) -> dict[str, Any]:
        return super().kinds() | {"facebook100": self.facebook100, "reader": self.reader, "generator": self.generator}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if isinstance(self.features, int) and not self.has_points:
            raise ValueError("`features` can be a number of principal components only for points")
        for name in self.params:
            require_known(name, GENERATOR_PARAMETERS.get(self.generator or "", []), "generator parameter")
        return self

    def parse_setting(self, setting: str) -> tuple[dict[str, Any], int]:
        """The generator's parameters, and the number of noise layers, for `original`, `+2 noise` or `std=5`."""
        params, noise = dict(self.params), 0
        for part in map(str.strip, setting.split(",")):
            if layers := re.fullmatch(r"\+(\d+) noise", part):
                noise = int(layers[1])
            elif (pair := re.fullmatch(r"(\w+)=(\d+)(\.\d+)?", part)) and self.generator:
                require_known(pair[1], GENERATOR_PARAMETERS[self.generator], "generator parameter")
                params[pair[1]] = float(pair[2] + pair[3]) if pair[3] else int(pair[2])
            else:
                require_known(part, [ORIGINAL, "+1 noise", "+2 noise"], "setting")
        if missing := GENERATOR_PARAMETERS.get(self.generator or "", set()) - params.keys():
            raise ConfigError(f"the generator {self.generator} needs {sorted(missing)}, in `params` or in the setting")
        return params, noise


class MethodEntry(Strict):
    class_: str = Field(
        alias="class", pattern=r"^\w+(\.\w+)+$", description="module.Class, a subclass of labelspread.Method"
    )
    title: str | None = Field(None, description="its name in tables and figures")
    params: Params = Field({}, description="arguments of the class; they win over `protocol` and `grid`")
    protocol: Params = Field(
        {}, description="arguments that a paper's experiments impose; `labelspread predict` omits them"
    )
    grid: Annotated[dict[str, Annotated[list[Any], Field(min_length=1)]], AfterValidator(_numbers_from_text)] | None = (
        Field(None, description="values to cross-validate; the first key varies slowest")
    )
    triangles: bool = Field(False, description="start from the stored triangles")
    on_points: bool = Field(False, description="build its own graph from the points; other datasets are skipped")
    torch: bool = Field(False, description="needs torch: decides the conda environment, and adds memory")
    threads: Positive = 1
    mem_mb: Positive = Field(900, description="on the papers' data; larger inputs and retries ask for more")
    runtime: Positive = Field(15, description="minutes to ask of a cluster, for each job")
    timeout: float | None = Field(None, gt=0, description="seconds for one trial; by default the top-level `timeout`")

    def arguments(self, *overrides: dict[str, Any]) -> dict[str, Any]:
        params = {key: value for layer in (self.params, *overrides) for key, value in layer.items()}
        grid = {key: values for key, values in (self.grid or {}).items() if params.get(key) is None}
        return params | ({"grid": grid} if grid else {})


class Override(Strict):
    params: Params = {}
    skip: list[str] = Field(default=[], description="settings that this method leaves out")
    trials_at: dict[str, Positive] = Field(default={}, description="fewer trials for some settings")
    trials_per_job: Positive | None = Field(default=None, description="smaller jobs, for a slow method")


class Study(Strict):
    title: str | None = None
    datasets: list[str] = Field(min_length=1)
    methods: list[str] = Field(min_length=1)
    percent_labeled: list[Percent] | dict[str, list[Percent]] = Field(
        description="one list, or a list for each dataset"
    )
    settings: list[str] | dict[str, list[str]] = Field([ORIGINAL], description="one list, or a list for each dataset")
    trials: Positive = 5
    draw: Literal["nhols", "multilayer"] = Field("nhols", description="which paper's rule draws the labels")
    abstain: bool = Field(
        True, description="false gives ties and unreachable nodes the first best class, as the papers do"
    )
    matched: list[str] = Field([], description="methods whose published metric matches classes by using the truth")
    published: Literal["nhols", "multilayer"] | None = Field(None, description="the paper to compare with")
    variants: list[str] = Field([], description="methods that go in a table of their own")
    overrides: dict[str, Override] = Field({}, description="changes to single methods, in this study only")
    outputs: list[Output] = ["table"]
    timed: bool = Field(False, description="one thread, after a warm-up, and with no other local job")
    leaderboard: bool = Field(True, description="whether `snakemake leaderboard` adds its methods to this study")

    def percents_of(self, dataset: str) -> list[float]:
        return _for_dataset(self.percent_labeled, dataset, [])

    def settings_of(self, dataset: str) -> list[str]:
        return _for_dataset(self.settings, dataset, [ORIGINAL])


def _for_dataset(values: Any, dataset: str, default: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values.get(dataset, default) if isinstance(values, dict) else values))


class Config(Strict):
    seed: int = Field(0, ge=0, lt=2**32)
    results: File = Field(Path("results"), description="the output folder")
    mirror: str | None = Field(None, description="a folder or base URL, tried first; by default $LABELSPREAD_MIRROR")
    downloads: File = Field(Path("data/downloads"), description="where downloaded files are kept")
    sources: File | None = Field(
        None, description="addresses and checksums; by default the project's data/sources.yaml"
    )
    download_timeout: float = Field(15, gt=0, description="seconds of silence before a source is given up")
    timeout: float = Field(3600, gt=0, description="seconds for one trial")
    trials_per_job: Positive = 150
    device: str = Field("cpu", description="the torch device of the methods that have one")
    run: list[str] = Field(description="the studies to run")
    leaderboard: list[str] = Field([], description="the methods that `snakemake leaderboard` adds")
    datasets: dict[Name, DatasetEntry]
    methods: dict[Name, MethodEntry]
    studies: dict[Name, Study]

    @model_validator(mode="after")
    def _known_names(self) -> Self:
        self.mirror = self.mirror or os.environ.get("LABELSPREAD_MIRROR") or None
        for name in self.run:
            require_known(name, self.studies, "study", "run")
        for name in self.leaderboard:
            require_known(name, self.methods, "method", "leaderboard")
        for name, study in self.studies.items():
            try:
                self._check(study)
            except ConfigError as error:
                raise ConfigError(f"studies.{name}: {error}") from None
        return self

    def _check(self, study: Study) -> None:
        keyed = [
            key for values in (study.percent_labeled, study.settings) if isinstance(values, dict) for key in values
        ]
        for dataset in (*study.datasets, *keyed):
            require_known(dataset, self.datasets, "dataset")
        for method in (*study.methods, *study.matched, *study.variants, *study.overrides):
            require_known(method, self.methods, "method")
        for dataset in study.datasets:
            if not study.percents_of(dataset) or not study.settings_of(dataset):
                raise ConfigError(f"percent_labeled and settings must each have a value for {dataset!r}")
            for setting in study.settings_of(dataset):
                self.datasets[dataset].parse_setting(setting)


def schema_text() -> str:
    return json.dumps(Config.model_json_schema(), indent=1) + "\n"


def parse_config(given: dict[str, Any]) -> Config:
    try:
        return Config.model_validate(given)
    except ValidationError as failure:
        raise ConfigError(explain(failure)) from None


def explain(failure: ValidationError) -> str:
    """One line for each key that is wrong. Of the forms that a key may take, the closest fit is reported."""
    problems: dict[str, str] = {}
    for error in sorted(failure.errors(), key=lambda error: error["type"].endswith("_type")):
        keys = [str(key) for key in error["loc"] if isinstance(key, str) and not re.search(r"\[|^constrained-", key)]
        message = error["msg"].removeprefix("Value error, ")
        shown = "" if error["type"] in ("value_error", "missing") else f", not {error['input']!r}"
        if not any(seen.startswith(".".join(keys)) for seen in problems):
            problems[".".join(keys)] = message + shown
    return "\n".join(f"{key}: {message}" if key else message for key, message in problems.items())
