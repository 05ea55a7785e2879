"""An Excel export is known again although its amounts have become numbers."""

from active_labeller.project.origin import find_origin
from active_labeller.storage import home
from alcore import Project, read_table


def test_its_project_is_found_and_its_numbers_are_read_with_a_point(tmp_path):
    table = read_table(b"price;n\n1,251;4\n45,10;2\n2,25;9\n")
    Project.create(home.path_of("prices"), table, ["b", "a"]).export(tmp_path / "out.xlsx", keep_types=True)
    frame = read_table(tmp_path / "out.xlsx").frame
    assert frame["price"].tolist() == ["1.251", "45.1", "2.25"]
    assert find_origin(frame).columns["price"].decimal == "."
    assert find_origin(frame.assign(price="1")) is None
