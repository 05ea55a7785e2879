"""PyTorch is not made for every computer, and only training needs it."""

import subprocess
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
SCRIPT = """
import sys
from alcore import Project, read_table

folder, moons = sys.argv[1], "sample_data/moons.csv"
project = Project.create(f"{folder}/p.alcore", read_table(moons), answer_key="moon", strategy="dqn")
for _ in range(8):
    project.answer_from_key(project.ask())
assert len(project.labels) == 8 and "rated this row best" in project.ask().reason
assert not {"torch", "streamlit", "plotly"} & set(sys.modules), "Labelling does not import these, even if they exist."

from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *places: None if name == "torch" else find(name, *places)
from streamlit.testing.v1 import AppTest
from active_labeller.comparisons.workers import Workers
from alcore.cli import main

# The Compare page would start processes that get no trial here, and from which torch is not hidden.
Workers.wake = lambda self: None
compare = "--label moon --strategies dqn,dqn-paper --budget 5 --trials 2 --jobs 1"
assert main(["compare", moons, "--out", f"{folder}/results.csv", *compare.split()]) == 0
assert main(["train", "--data", "sample_data", "--out", f"{folder}/policy.json"]) == 2

for page in ("compare", "learn", "train"):
    app = AppTest.from_file(f"{sys.argv[2]}/pages/{page}.py", default_timeout=120)
    app.session_state["routed"] = True
    app.run()
    assert not app.exception and not app.error, (page, app.exception)
assert "needs PyTorch" in app.warning[0].value
assert not app.button and len(app.get("file_uploader")) == 1
"""


def test_all_but_training_works_and_training_says_what_is_missing(tmp_path):
    done = subprocess.run([sys.executable, "-c", SCRIPT, tmp_path, ROOT], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Training needs PyTorch, which is not installed" in done.stderr


@pytest.mark.parametrize(
    ("system", "machine", "python", "wanted"),
    [
        ("linux", "x86_64", "3.11", True),
        ("linux", "aarch64", "3.14", True),
        ("darwin", "arm64", "3.13", True),
        ("win32", "AMD64", "3.13", True),
        ("darwin", "x86_64", "3.12", False),
        ("win32", "ARM64", "3.13", False),
        ("linux", "x86_64", "3.15", False),
    ],
)
def test_torch_is_required_only_where_it_exists(system, machine, python, wanted):
    requirements = map(Requirement, (ROOT / "requirements.txt").read_text().splitlines())
    [marker] = [requirement.marker for requirement in requirements if requirement.name == "torch"]
    assert marker.evaluate({"sys_platform": system, "platform_machine": machine, "python_version": python}) == wanted
