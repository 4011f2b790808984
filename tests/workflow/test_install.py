import subprocess
import sys
import sysconfig
import venv

import pytest
from projects import ROOT


def call(*command, **options):
    subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_package_runs_the_workflow_in_any_folder(project, tmp_path, origin):
    """The new environment borrows this one's dependencies, so that nothing is downloaded."""
    if origin == "wheel":
        call(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    source = next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}")
    venv.create(home := tmp_path / "environment", symlinks=True)
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    call(
        home / "bin/python",
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--ignore-installed",
        source,
    )
    said = project.study(methods=["vote"]).run(program=[home / "bin/labelspread", "run"])
    assert "site-packages/labelspread/project/profiles/default" in said
    assert project.trials().status.tolist() == ["ok"] * 3
