"""How a user describes their files. The command's options and a config's dataset entry are these same fields."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator


class InputError(ValueError):
    """A problem in a user's file. Its message is one line that names the file and, where there is one, the row."""


def option(name: str) -> str:
    return f"--{name.replace('_', '-')} (`{name}` in a config)"


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


File = Annotated[Path, AfterValidator(Path.expanduser)]
Column = int | str | None


class Inputs(BaseModel):
    model_config = ConfigDict(extra="forbid")

    edges: Annotated[list[File], BeforeValidator(_as_list)] = Field(
        [], description="an edge list, matrix or network; repeat it for layers"
    )
    points: File | None = Field(None, description="a node id and its features in each row")
    hyperedges: File | None = Field(None, description="the members of one hyperedge in each row")
    labels: File | None = Field(None, description="a node and its class in each row; blank or -1 is unknown")
    header: bool | None = Field(None, description="whether the edges, points or hyperedges start with a header")
    labels_header: bool | None = Field(None, description="whether the labels start with a header")
    source_column: Column = Field(None, description="the column of an edge's first node: a name, or a number from 1")
    target_column: Column = Field(None, description="the column of an edge's second node")
    weight_column: Column = Field(None, description="the column or attribute of the weights; `none` ignores weights")
    id_column: Column = Field(
        None, description="the column of node ids, in the points if given, else in the labels; `none` numbers the rows"
    )
    label_column: Column = Field(
        None, description="the column of classes; with no labels file, a column of the points or a node attribute"
    )
    first_id: int | None = Field(None, description="the id of the first row, in a file that has no ids")
    separator: str | None = Field(None, description="one character, `tab` or `space`; by default, told from the file")
    decimal: Literal[".", ","] | None = Field(
        None, description="the decimal mark, where numbers could be read two ways"
    )
    comments: str | None = Field(None, description="characters that start a comment line (default #%); may be empty")
    encoding: str = Field("utf-8-sig", description="of text files, such as cp1252 or utf-16 (default UTF-8)")
    sheet: str | None = Field(None, description="the sheet to read from a workbook that has several")
    variable: str | None = Field(None, description="the matrix to read from a .mat file that has several")
    case_sensitive: bool = Field(
        False, description="accept names that differ only in letter case, Unicode form or a final full stop"
    )

    @property
    def files(self) -> list[Path]:
        return [path for path in (*self.edges, self.points, self.hyperedges, self.labels) if path]

    def kinds(self) -> dict[str, Any]:
        return {"edges": self.edges, "points": self.points, "hyperedges": self.hyperedges}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if sum(map(bool, self.kinds().values())) != 1:
            raise ValueError(f"give exactly one of {', '.join(self.kinds())}")
        if (self.edges or self.points or self.hyperedges) and not self.labels and self.label_column is None:
            raise ValueError(f"give a labels file, or {option('label_column')} if the classes are in the data")
        if self.separator not in (None, "tab", "space") and len(self.separator or "") != 1:
            raise ValueError(f"the separator must be one character, `tab` or `space`, not {self.separator!r}")
        return self
