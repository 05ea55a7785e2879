import pandas as pd
from driver import go, press, ready
from playwright.sync_api import expect

from alcore import Project
from tests.pictures import COLOURS, coloured, read_folder, write_folder

# The strongest of red, green and blue in each of the images, as they are painted.
COLOUR = """images => Promise.all(images.map(async image => {
  await image.decode()
  const canvas = new OffscreenCanvas(1, 1).getContext("2d")
  canvas.drawImage(image, 0, 0, 1, 1)
  const values = [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)]
  return values.indexOf(Math.max(...values))
}))"""


def test_dropped_pictures_are_labelled_confirmed_in_a_grid_and_sorted(server, page, tmp_path):
    files = {name.replace("/", "-"): content for name, content in coloured(5).items()}
    paths = sorted(write_folder(tmp_path / "in", files | {"<b>.png": b"no"}).iterdir())
    page.goto(server.url)
    page.locator("input[type=file]").set_input_files(paths)
    expect(page.get_by_test_id("stAlert")).to_contain_text("is damaged")
    page.get_by_text("Recognise what the pictures show").click()
    expect(page.get_by_text("None of your data leaves")).to_be_hidden()
    page.get_by_role("textbox", name="Class names").fill(", ".join(COLOURS))
    page.get_by_role("button", name="Start labelling").click()
    for _ in range(4):
        ready(page)
        press(page, str(1 + page.locator(".al-card .picture img").evaluate_all(COLOUR)[0]))
    project = Project.open(server.home / "pictures.alcore")
    assert [sorted(files)[row].split("-")[0] for row in project.labels] == list(project.labels.values())

    go(page, "Review")
    page.get_by_text("Confirm the model's guesses").click()
    tiles = page.locator("[data-way=confirming] .thumbnail img")
    tiles.first.click()
    colours = tiles.evaluate_all(COLOUR)
    assert len(set(colours)) == 1
    assert tiles.nth(0).bounding_box()["y"] == tiles.nth(1).bounding_box()["y"]
    page.wait_for_timeout(400)
    page.get_by_role("button", name=f"Confirm {len(colours) - 1} rows").click()
    expect(page.get_by_test_id("class-counts")).to_contain_text(f"{3 + len(colours)} of 15")

    go(page, "Export")
    page.get_by_role("textbox", name="A new folder").fill(str(tmp_path / "out"))
    page.get_by_role("button", name="Save into that folder").click()
    expect(page.get_by_text("Saved 15 files")).to_be_visible()
    assert read_folder(tmp_path / "out") == {f"{name.split('-')[0]}/{name}": one for name, one in files.items()}


def test_a_table_of_paths_asks_for_their_folder(server, page, tmp_path):
    folder = write_folder(tmp_path / "in", files := coloured(3))
    pd.DataFrame({"photo": list(files)}).to_csv(tmp_path / "list.csv", index=False)
    page.goto(server.url)
    page.locator("input[type=file]").set_input_files(tmp_path / "list.csv")
    expect(page.get_by_test_id("stAlert")).to_contain_text("did not come with the table")
    page.get_by_role("textbox", name="The folder that holds the pictures").fill(str(folder))
    page.keyboard.press("Enter")
    expect(page.get_by_alt_text("One of the pictures")).to_have_count(9)
    expect(page.get_by_test_id("stAlert")).to_have_count(0)
