"""The layering, the packaging and the docs."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# Each part may import only from its own package or module, and from those on the lines below it.
LAYERS = {
    "active_labeller": [
        "cli plotting",
        "figures",
        "launcher training lessons",
        "sharing",
        "open_projects",
        "project comparisons",
        "reports",
        "goals people",
        "learning",
        "storage",
        "tables",
        "features",
        "labels",
        "added_strategies",
        "pickles palette titles wording needs_torch atomic_files errors",
    ],
    "alcore": [
        "training",
        "evaluation",
        "active_learner estimation",
        "learner array_pool",
        "strategies batches guess_pool",
        "view",
        "pool",
        "label_types",
        "models",
        "arrays errors",
        "_moved",
    ],
}
DEPTH = {
    f"{package}.{part}": depth
    for depth, (package, line) in enumerate((package, line) for package, lines in LAYERS.items() for line in lines)
    for part in line.split()
}
ONLY_IN = {"streamlit": {"active_labeller.launcher"}, "torch": {"alcore.training"}}
ONLY_IN |= {"plotly": {"active_labeller.figures", "active_labeller.plotting"}, "pages": set(), "pickle": set()}
TABLES_AND_SCREENS = {"pandas", "pyarrow", "sqlite3", "streamlit"}
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def modules(package):
    """By name. A package's own entry points may import from anywhere."""
    paths = set((ROOT / package).rglob("*.py")) - {ROOT / package / name for name in ("__init__.py", "__main__.py")}
    return {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in paths}


def test_imports_point_one_way():
    for module, path in (modules("alcore") | modules("active_labeller")).items():
        part = ".".join(module.split(".")[:2])
        for name in imports(path):
            package, other = name.split(".")[0], ".".join(name.split(".")[:2])
            assert part in ONLY_IN.get(package, {part}), f"{module} imports {package}"
            if package in LAYERS and other != part:
                assert DEPTH[other] > DEPTH[part], f"{module} imports {other}"


def test_no_modules_import_each_other_in_a_circle():
    known = modules("alcore") | modules("active_labeller")
    needs = {
        module: {name if name in known else name.rpartition(".")[0] for name in imports(path)}
        for module, path in known.items()
    }
    assert set(TopologicalSorter(needs).static_order()) >= set(known)


def test_alcore_knows_no_tables_files_or_screens():
    for path in (ROOT / "alcore").rglob("*.py"):
        assert not TABLES_AND_SCREENS & {name.split(".")[0] for name in imports(path)}, path
    without_torch = [name for name in modules("alcore") if not name.startswith("alcore.training")]
    script = f"import sys, {', '.join(name.removesuffix('.__init__') for name in without_torch)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, capture_output=True, text=True).stdout
    assert not {*TABLES_AND_SCREENS, "active_labeller"} & set(loaded.split())


def test_pages_use_each_packages_interface_and_what_the_report_gives():
    used = set()
    for path in (ROOT / "pages").rglob("*.py"):
        reaching = (
            r"(?:report|report\(\)|goal)\.(?:moment|evidence|data|state|learner)\b|report_of|journal_of|project\._"
        )
        assert not re.findall(reaching, path.read_text(encoding="utf-8")), path
        used |= {name.rpartition(".")[0] for name in imports(path) if name.split(".")[0] in LAYERS}
    # These two need heavy libraries, which the other pages should not wait for.
    assert {name for name in used if re.match(r"active_labeller\.\w+\.", name)} == {
        "active_labeller.features.groups",
        "active_labeller.sharing.classroom",
    }
    assert len(used) <= 30


def test_requirements_and_the_package_agree():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["dependencies"] == (ROOT / "requirements.txt").read_text().splitlines()


def test_the_app_stays_on_this_machine():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert (config["server"]["address"], config["browser"]["gatherUsageStats"]) == ("127.0.0.1", False)
    assert config["server"]["allowedHosts"] == ["127.0.0.1", "localhost"]


@pytest.mark.parametrize(
    "page", [page for page in DOCS if "```python" in page.read_text(encoding="utf-8")], ids=lambda page: page.name
)
def test_the_docs_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    script = "\n".join(re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_the_docs_links_lead_somewhere():
    for page in DOCS:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
