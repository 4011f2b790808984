import os
import subprocess

import pytest
from projects import ROOT, Project

pytestmark = pytest.mark.skipif(not os.environ.get("LABELSPREAD_TEST_SLURM"), reason="run it under tests/with_slurm.sh")


@pytest.mark.parametrize("profile", ["slurm", "generic"])
def test_a_cluster_gives_the_trials_of_a_local_run(tmp_path, profile):
    local, cluster = Project(tmp_path / "local"), Project(tmp_path / "cluster")
    local.run()
    cluster.run("--profile", str(ROOT / "profiles" / profile), "--seconds-between-status-checks", "1")
    assert cluster.trials().equals(local.trials())
    queue = subprocess.check_output(["squeue", "--states=COMPLETED", "--format=%Z"], text=True)
    assert queue.count(str(cluster.folder)) == 3  # the graph, and two methods
