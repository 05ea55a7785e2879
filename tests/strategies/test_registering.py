import sys

import pytest

from active_labeller import added_strategies
from active_labeller.cli import main
from alcore import InputError, Project, compare, register_strategy
from alcore.strategies.registry import BUILT_IN, STRATEGIES

FREE_AT_FIRST = ["likeliest", "coverage", "bmdr", "evolved", "lsa", "algd"]


def leftmost(view):
    return -view.candidate_features[:, 0]


@pytest.fixture(autouse=True)
def registry():
    before = dict(STRATEGIES)
    yield
    STRATEGIES.clear()
    STRATEGIES.update(before)


@pytest.mark.parametrize("name", FREE_AT_FIRST)
def test_a_name_that_was_free_in_a_release_is_still_the_programs_own(name, penguin_table):
    for one in (name, "mine"):
        register_strategy(one, leftmost)

    def curves(one):
        options = {"deal": {"experts": [one, "random"]}}
        return compare(penguin_table, "species", [one, "deal"], budget=8, trials=2, options=options, jobs=1)["accuracy"]

    assert curves(name).tolist() == curves("mine").tolist()


def test_the_first_names_are_refused():
    for name in BUILT_IN - set(FREE_AT_FIRST):
        with pytest.raises(InputError, match="built-in"):
            register_strategy(name, leftmost)


def test_recall_is_never_bounded_by_a_likeliest_of_ones_own(clouds, new_project):
    register_strategy("likeliest", leftmost)
    with pytest.raises(InputError, match="under another name"):
        new_project(clouds()[0], classes=["c0", "c1"], find="c1")


PLUGIN = '''
def leftmost(view):
    """Asks about the row furthest left."""
    return -view.candidate_features[:, 0]
'''


def test_a_file_on_the_command_line_adds_a_strategy(tmp_path, sample_data, monkeypatch, capsys):
    monkeypatch.setenv(added_strategies.FILES_VARIABLE, "")
    file, out = tmp_path / "mine.py", tmp_path / "out.csv"
    words = ["compare", str(sample_data / "moons.csv"), "--label=moon", "--strategies=mine", f"--out={out}"]
    words += ["--budget=3", "--trials=2", "--jobs=2", f"--strategy-file={file}"]
    for source, problem in ((PLUGIN, "adds no strategy"), ("def (", "SyntaxError")):
        file.write_text(source)
        assert main(words) == 2 and problem in capsys.readouterr().err
    file.write_text(f"{PLUGIN}import alcore\nalcore.register_strategy('mine', leftmost)")
    assert main(words) == 0 and out.read_text().count("mine") == 8


def test_an_installed_strategy_is_found_and_a_project_says_when_it_is_gone(tmp_path, monkeypatch, clouds, new_project):
    (info := tmp_path / "my_package-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my-package\nVersion: 1")
    (info / "entry_points.txt").write_text("[active_labeller.strategies]\nmine = my_package:leftmost")
    (tmp_path / "my_package.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(tmp_path)
    added_strategies._load_installed.cache_clear()
    project = new_project(clouds()[0], classes=["c0", "c1"], strategy="mine")
    assert STRATEGIES.pop("mine").summary == "Asks about the row furthest left."
    with pytest.warns(UserWarning, match="“mine”, which is not installed here, so Uncertainty"):
        assert Project.open(project.path).ask()
    register_strategy("mine", leftmost, "The program's own.")
    added_strategies._load_installed.cache_clear()
    added_strategies.load_added_strategies()
    assert STRATEGIES["mine"].summary == "The program's own."


def test_a_file_may_import_its_neighbours_and_run_a_comparison(tmp_path, sample_data, monkeypatch, capsys):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my_neighbour.py").write_text(PLUGIN)
    (file := tmp_path / "script.py").write_text(
        "import alcore, my_neighbour\nprint('once')\nalcore.register_strategy('mine', my_neighbour.leftmost)\n"
        f"alcore.compare(alcore.read_table({str(sample_data / 'moons.csv')!r}), 'moon', ['mine'], budget=2, jobs=1)"
    )
    monkeypatch.setenv(added_strategies.FILES_VARIABLE, str(file))
    added_strategies.load_added_strategies()
    assert capsys.readouterr().out == "once\n"
