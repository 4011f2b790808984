import gzip
import hashlib

import pytest
from servers import FAULTS, serving

from labelspread.datasets.download import Source, Unavailable, fetch

CONTENT = b"1,2,3\n" * 100


def source(*urls, name="set/file.csv"):
    return Source(name, hashlib.sha256(CONTENT).hexdigest(), list(urls))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_alone_is_reported_and_leaves_no_file(tmp_path, fault):
    with serving(CONTENT) as (base, _), pytest.raises(Unavailable, match=f"set/file.csv\n  {base}/{fault}"):
        fetch(source(f"{base}/{fault}"), tmp_path, None, 0.2)
    assert not list((tmp_path / "set").iterdir())


def test_a_busy_host_is_asked_again(tmp_path):
    with serving(CONTENT) as (base, _):
        assert fetch(source(f"{base}/busy"), tmp_path, None, 5).read_bytes() == CONTENT


def test_the_mirror_comes_first_and_a_verified_file_is_not_fetched_again(tmp_path):
    with serving(CONTENT) as (base, asked):
        for _ in range(2):
            assert fetch(source(f"{base}/public"), tmp_path, f"{base}/mirror/", 5).read_bytes() == CONTENT
    assert asked == ["mirror"]


def test_a_wrong_file_placed_by_hand_is_neither_used_nor_lost(tmp_path):
    for folder, content in (("downloads", b"mine"), ("a mirror", CONTENT)):
        (tmp_path / folder / "set").mkdir(parents=True)
        (tmp_path / folder / "set/file.csv").write_bytes(content)
    with pytest.raises(Unavailable, match="wrong checksum"):
        fetch(source(), tmp_path / "downloads", None, 1)
    assert fetch(source(), tmp_path / "downloads", str(tmp_path / "a mirror"), 1).read_bytes() == CONTENT
    assert (tmp_path / "downloads/set/file.csv.rejected").read_bytes() == b"mine"


def test_a_gzip_file_is_judged_by_its_content(tmp_path):
    path = tmp_path / "file.gz"
    for content, matches in ((gzip.compress(CONTENT, 1), True), (gzip.compress(CONTENT)[:-9], False), (CONTENT, False)):
        path.write_bytes(content)
        assert source(name="file.gz").matches(path) == matches
