"""Verified downloads: the mirror first, then each public address."""

import shutil
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

import yaml

from labelspread.datasets.files import replacing, sha256

ATTEMPTS = 2
MAX_BYTES = 2**30


class Unavailable(RuntimeError):
    """No source gave the right content."""


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str
    urls: list[str]

    def matches(self, path: Path) -> bool:
        try:
            return sha256(path, decompress=self.name.endswith(".gz")) == self.sha256
        except OSError, EOFError, zlib.error:
            return False


def read_sources(path: Path) -> dict[str, Source]:
    return {name: Source(name, **entry) for name, entry in yaml.safe_load(path.read_bytes()).items()}


def fetch(source: Source, folder: Path, mirror: str | None, timeout: float) -> Path:
    """The path of the verified file, downloading it if need be. A wrong file in its place is kept as `*.rejected`."""
    target = folder / source.name
    if source.matches(target):
        return target
    problems = [f"{target}: wrong checksum"] if target.exists() else []
    for address in ([f"{mirror.rstrip('/')}/{source.name}"] if mirror else []) + source.urls:
        try:
            with replacing(target) as temporary:
                _copy(address, temporary, timeout)
                if not source.matches(temporary):
                    raise OSError("wrong checksum")
                if target.exists():
                    target.replace(target.with_name(f"{target.name}.rejected"))
            return target
        except OSError as error:
            problems.append(f"{address}: {error}")
    raise Unavailable("\n  ".join([f"could not get {source.name}", *problems]))


def _copy(address: str, path: Path, timeout: float) -> None:
    if not address.startswith(("http://", "https://")):
        shutil.copyfile(Path(address.removeprefix("file://")).expanduser(), path)
        return
    import requests  # slow to import, and most jobs download nothing

    for attempt in range(1, ATTEMPTS + 1):
        try:
            return _stream(address, path, timeout)
        except requests.RequestException as error:
            if attempt == ATTEMPTS or (error.response is not None and 400 <= error.response.status_code < 429):
                raise
            time.sleep(0.5)


def _stream(address: str, path: Path, timeout: float) -> None:
    import requests

    start = time.monotonic()
    with requests.get(address, stream=True, timeout=timeout) as response, path.open("wb") as file:
        response.raise_for_status()
        for chunk in response.iter_content(4096):
            file.write(chunk)
            if file.tell() > MAX_BYTES or time.monotonic() - start > timeout + file.tell() / 4096:
                raise OSError("the transfer is too slow or too large")
