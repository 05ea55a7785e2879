"""The layering, the packaging and the docs."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# Each part of alcore may import only from its own line and those below it.
LAYERS = [
    "__main__",
    "cli",
    "launcher training teaching",
    "project simulation",
    "goals",
    "learner",
    "strategies",
    "view",
    "pool",
    "targets",
    "models io",
    "features",
    "drafts",
    "arrays errors",
]
DEPTH = {part: depth for depth, line in enumerate(LAYERS) for part in line.split()}
ONLY_IN = {"streamlit": {"launcher"}, "torch": {"training"}, "plotly": set(), "pages": set(), "pickle": set()}
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    for path in set((ROOT / "alcore").rglob("*.py")) - {ROOT / "alcore" / "__init__.py"}:
        part = path.relative_to(ROOT / "alcore").parts[0].removesuffix(".py")
        for package, inner, *_ in ((name + ".").split(".") for name in imports(path)):
            assert part in ONLY_IN.get(package, {part}), f"{path} imports {package}"
            if package == "alcore" and inner not in ("", part):
                assert DEPTH[inner] > DEPTH[part], f"{path} imports {inner}"


def test_pages_do_not_reach_through_the_report():
    for path in (ROOT / "pages").rglob("*.py"):
        assert not re.findall(r"report(?:_of\(\w+\))?\.(?:data|state|learner)\b", path.read_text(encoding="utf-8")), (
            path
        )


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
