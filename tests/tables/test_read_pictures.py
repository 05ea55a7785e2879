"""Folders, archives and columns of pictures, and what must never be read."""

import io
import pickle
import struct
import zlib

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from active_labeller.features.pictures import reduced
from active_labeller.tables import bundled, read_pictures
from alcore import InputError, read_table
from tests.pictures import coloured, encoded, picture, write_folder, zipped


def found(table, column="file"):
    return [bool(one) for one in read_pictures(table.frame, [column], table.album)[column]]


def listing(*paths):
    return "\n".join(["file,n", *(f"{path},1" for path in paths)]).encode()


def claiming(width, height):
    """A PNG file whose header states this size."""
    content = bytearray(picture("red"))
    content[16:24] = struct.pack(">II", width, height)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    return bytes(content)


def test_a_folder_and_its_zip_give_the_same_table(tmp_path):
    files = {f"trip/{name}": one for name, one in coloured(2).items()} | {"trip/notes.md": b"x", "trip/.hid.png": b""}
    for source in (write_folder(tmp_path, files), zipped(files | {"__MACOSX/trip/._0.png": b"x"})):
        table = read_table(source)
        assert table.frame.iloc[0].tolist() == ["trip/blue/0.png", "blue"]
        assert (len(table.frame), table.kinds["file"], table.warnings) == (6, "picture", [])
        assert table.notes[-1] == "1 other file was left out."


def test_damaged_huge_and_escaping_pictures_are_named_and_left_out():
    good = {f"good.{ending}": picture("red", format=ending) for ending in ("jpeg", "png", "webp", "tiff")}
    bad = {"cut.png": picture("red")[:90], "huge.png": claiming(10_000, 9000), "bomb.png": claiming(60_000, 60_000)}
    bad |= {"../up.png": picture("red"), "/root.png": picture("red"), "text.jpg": b"hello", "phone.heic": b"...."}
    table = read_table(zipped(good | bad))
    assert table.frame["file"].tolist() == sorted(good)
    [warning] = table.warnings
    assert all(f'"{name}"' in warning for name in bad)
    assert warning.count("more than 80 million pixels") == warning.count("leads out of the zip") == 2
    with pytest.raises(InputError, match="None of the pictures could be read"):
        read_table(zipped(bad))


def test_a_copy_is_upright_small_and_without_metadata():
    photo, exif = Image.new("RGB", (1200, 600), "white"), Image.Exif()
    photo.paste("black", (0, 0, 600, 600))
    exif[0x0112], exif[0x010F] = 6, "Secret camera"
    copy = reduced(encoded(photo, "JPEG", exif=exif), 400)
    image = Image.open(io.BytesIO(copy.content))
    assert (image.size, image.getpixel((100, 50))[0] < 9, image.getpixel((100, 350))[0] > 246) == ((200, 400), 1, 1)
    assert b"Secret" not in copy.content


def test_deep_and_transparent_pictures_stay_visible():
    scan = Image.fromarray(np.array([[1000, 2000, 3000]], np.uint16))
    assert np.asarray(reduced(encoded(scan, "TIFF"), 99).image(99))[0, :, 0].tolist() == [0, 127, 255]
    assert reduced(encoded(Image.new("RGBA", (2, 2))), 99).image(99).getpixel((0, 0)) == (255, 255, 255)


def test_a_path_is_read_only_inside_the_chosen_folder(tmp_path):
    write_folder(tmp_path, {"secret.png": picture("red"), "mine/in/a.png": picture("blue")})
    (tmp_path / "mine" / "link.png").symlink_to(tmp_path / "secret.png")
    inside = ["in/a.png", "in\\a.png", tmp_path / "mine/in/a.png"]
    outside = ["../secret.png", tmp_path / "secret.png", "link.png", (tmp_path / "secret.png").as_uri(), "gone.png"]
    (path := tmp_path / "mine" / "list.csv").write_bytes(listing(*inside, *outside))
    for table in (read_table(path), read_table(path.read_bytes(), pictures=path.parent)):
        assert found(table) == [True] * 3 + [False] * 5
        assert table.warnings[0].count("is outside the chosen folder") == 3 and "does not download" in table.warnings[0]
    assert not any(found(upload := read_table(path.read_bytes()))) and upload.lacks_pictures()
    assert "did not come with the table" in upload.warnings[0]


def test_a_table_from_elsewhere_cannot_choose_a_folder(tmp_path):
    frame = read_table(write_folder(tmp_path, coloured(2))).frame
    assert all(found(read_table(frame[1:4])))
    for copy in (pickle.loads(pickle.dumps(frame)), frame.to_parquet()):
        assert not any(found(read_table(copy)))


def test_addresses_are_not_taken_for_pictures_or_prose():
    table = read_table(listing(*(f"https://pictures.invalid/{n}.jpg?size=2" for n in range(30))))
    assert table.kinds["file"] == "ignored" and "never fetched" in table.warnings[0]


def test_a_table_finds_the_pictures_that_were_dropped_with_it():
    files = [("list.csv", listing("C:\\photos\\a.png", "b.png")), ("a.png", picture("red")), ("b.png", picture("blue"))]
    assert found(read_table(bundled(files))) == [True, True]
    packed = [files[0], ("all.zip", zipped({f"photos/{name}": content for name, content in files[1:]}))]
    assert found(read_table(bundled(packed))) == [True, True]


def test_a_file_is_not_taken_for_another_with_its_name(tmp_path):
    rivals = [("list.csv", listing("cats/1.png", "dogs/1.png")), ("1.png", picture("red"))]
    assert found(read_table(bundled(rivals))) == [False, False]
    folder = write_folder(tmp_path / "test", {"1.png": picture("red"), "2.png": picture("red")})
    assert found(read_table(listing("/data/train/1.png", "/data/test/2.png"), pictures=folder)) == [False, True]


def test_several_archives_become_subfolders():
    files = [(f"{name}.zip", zipped({"0.png": picture(name)})) for name in ("red", "blue")]
    expected = pd.DataFrame({"file": ["blue/0.png", "red/0.png"], "folder": ["blue", "red"]})
    assert read_table(bundled(files)).frame.equals(expected)
