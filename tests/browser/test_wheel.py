"""What a user gets from pip, with the clone out of reach."""

import shutil
import subprocess
import sys

from driver import ROOT, Server, choose, press, ready
from playwright.sync_api import expect

# An editable install puts the clone on the path, where it would stand in for whatever the wheel lacks.
HIDE_THE_CLONE = """
import os, sys
sys.path[:] = [folder for folder in sys.path if not os.path.exists(os.path.join(folder, "pyproject.toml"))]
"""
PROGRAM = """
import sys
from pathlib import Path
from alcore import Project, compare, read_table
import active_labeller, alcore

site = Path(sys.argv[1])
assert {Path(package.__file__).parent.parent for package in (alcore, active_labeller)} == {site}
table = read_table(site / "active_labeller" / "_app" / "sample_data" / "penguins.csv")
assert len(Project.create("birds.alcore", table, label_column="species", model="logistic").labels) == 344
assert set(compare(table, "species", ["random", "dqn"], budget=2, trials=2, jobs=1)["strategy"]) == {"random", "dqn"}
"""


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def borrow_machine_code(site):
    """Numba would take longer than the rest of the test to compile the same source again."""
    for cached in (ROOT / "alcore").rglob("__pycache__/*.nb[ic]"):
        copy = site / cached.relative_to(ROOT)
        if copy.parents[1].exists():
            copy.parent.mkdir(exist_ok=True)
            shutil.copy(cached, copy)


def test_the_wheel_runs_outside_the_checkout(page, tmp_path, monkeypatch):
    site = tmp_path / "site"
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    [wheel] = tmp_path.glob("*.whl")
    python("-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", site, wheel, cwd=tmp_path)
    installed = {path.name for path in site.iterdir() if path.suffix != ".dist-info"}
    assert installed == {"alcore", "active_labeller", "bin"}
    (site / "sitecustomize.py").write_text(HIDE_THE_CLONE)
    borrow_machine_code(site)
    monkeypatch.setenv("PYTHONPATH", str(site))

    python("-c", PROGRAM, site, cwd=tmp_path)
    assert "Wrote 344 rows" in python("-m", "alcore", "export", "birds.alcore", "birds.csv", cwd=tmp_path)
    command = shutil.which("alcore", path=site / "bin")
    with Server(tmp_path / "home", ("--no-browser", "--port"), command, tmp_path) as server:
        page.goto(server.url)
        page.get_by_role("button", name="Two moons").click()
        ready(page)
        choose(page, "Strategy", "Learned DQN")
        page.wait_for_function("document.activeElement === document.body")
        for key in "12":
            press(page, key)
        expect(page.locator(".al-card")).to_contain_text("rated this row best")
