import io

import pytest
from PIL import Image

from active_labeller import read_table
from active_labeller.project.project import report_of
from active_labeller.tables.bundles import bundled


def png(shade):
    Image.new("L", (8, 8), shade).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


@pytest.mark.parametrize(
    ("table", "paths", "files"),
    [
        ("t.csv", ["1.png", "dogs/1.png"], ["dogs/1.png"]),
        ("val/t.csv", ["1.png", "2.png"], ["train/1.png", "val/2.png"]),
    ],
)
def test_a_missing_picture_never_gets_anothers(table, paths, files):
    rows = "\n".join(["file,x", *(f"{path},{number}" for number, path in enumerate(paths))]).encode()
    found = read_table(bundled([(table, rows), *((file, png(9)) for file in files)]))
    assert list(found.album.problems(paths)) == ["1.png"]


def test_a_stray_file_does_not_stop_the_pictures_and_the_card_hides_their_folder(new_project):
    pictures = [
        (f"{kind}/{shade}.png", png(shade))
        for kind, first in (("cat", 0), ("dog", 99))
        for shade in range(first, first + 6)
    ]
    table = read_table(bundled([("classes.json", b'["cat", "dog"]'), *pictures]))
    assert len(table.frame) == 12 and "classes.json" in table.warnings[0]
    assert "cat" not in str(report_of(new_project(table, classes=["cat", "dog"])).card_cells(0))
