from concurrent.futures import ThreadPoolExecutor

from active_labeller import open_projects
from active_labeller.project import OpenProject
from active_labeller.project.journal import Journal
from active_labeller.storage import home
from alcore import Project
from pages.ui import session


def test_many_tabs_open_a_project_once_and_three_projects_all_stay(clouds, monkeypatch):
    opened, really_open = [], Journal.open
    monkeypatch.setattr(Journal, "open", lambda path: (opened.append(path.stem), really_open(path))[1])
    for name in "abc":
        Project.create(home.path_of(name), clouds()[0])
    with ThreadPoolExecutor(5) as tabs:
        list(tabs.map(session._load, "aaaaabcabcabc"))
    assert sorted(opened) == ["a", "b", "c"]


def test_beyond_the_memory_allowed_only_projects_on_show_stay(clouds, new_project, monkeypatch):
    monkeypatch.setattr(open_projects, "SPARE_BYTES", 1)
    projects = [OpenProject.read(new_project(clouds()[0]).path) for _ in range(3)]
    paths, shown = [project.path for project in projects], projects[0]
    while projects:
        open_projects.keep(projects.pop(0))
    assert [open_projects.find(path) is not None for path in paths] == [True, False, True]
    assert open_projects.find(paths[0]) is shown
