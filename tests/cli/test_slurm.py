import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from tools import PROGRAM, ROOT, run

SCENE = "worms --size 320x180 --fps 29.97 --duration 30s --segment 1s"
VIDEO = "my film; $(false).mp4"
# Kills the first task once it has finished a segment, and requeues it without Slurm's usual wait.
SCRIPT = """
array=$("$@" | head -n 1)
until [ -e "$VIDEO.parts/00000.segment" ]; do sleep 0.02; done
scontrol requeue "${array}_1"
while [ -n "$(squeue --noheader)" ]; do
    scontrol update JobId="${array}_1" StartTime=now 2>/dev/null || true
    sleep 1
done
"""


@pytest.mark.skipif(not shutil.which("slurmctld"), reason="Slurm is not installed; scripts/setup slurm does that")
def test_an_array_with_a_requeued_task_gives_the_single_runs_bytes():
    if os.geteuid() != 0 or subprocess.run(["unshare", "--net", "--pid", "--fork", "true"]).returncode != 0:
        pytest.skip("a private cluster needs root and namespaces")
    submit = [ROOT / "scripts/render-on-slurm", "3", "--output=task-%a.log", "--", *shlex.split(SCENE), "-o", VIDEO]
    subprocess.run([ROOT / "tests/cli/slurm-cluster", "sh", "-ec", SCRIPT, "sh", *submit], check=True,
                   env=os.environ | {"SEEDREEL": PROGRAM, "VIDEO": VIDEO}, timeout=240)
    log = Path("task-1.log").read_text()
    assert "REQUEUE" in log and " kept" in log
    run(f"render {SCENE} -o single.mp4")
    assert Path(VIDEO).read_bytes() == Path("single.mp4").read_bytes() and not Path(f"{VIDEO}.parts").exists()
