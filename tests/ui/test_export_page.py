"""What the Export page says of the columns that it adds."""

from pathlib import Path

from streamlit.testing.v1 import AppTest

from active_labeller.project import OpenProject


def test_the_added_columns_go_by_their_real_names(clouds, new_project, monkeypatch):
    table, truth = clouds(20)
    project = OpenProject.open(new_project(table.frame.assign(label=truth), label_column="label").path)
    monkeypatch.setattr("pages.ui.navigation.ensure_routed", lambda: None)
    monkeypatch.setattr("pages.ui.session.current_project", lambda: ("clouds", project))
    page = AppTest.from_file(Path(__file__).parents[2] / "pages" / "export.py", default_timeout=60).run()
    assert not page.exception
    said = " ".join(one.proto.body for one in page.get("html"))
    assert "The column label_2" in said and "The columns label_source, prediction and confidence" in said
