import pandas as pd
from driver import choose, press, ready
from playwright.sync_api import expect

from active_labeller.project.project import report_of
from alcore import Project


def test_labelling_starts_at_once_and_the_embeddings_come_in(real_model, server, page, sample_data):
    frame = pd.read_csv(sample_data / "bank_questions.csv").query("intent in ['age limit', 'lost or stolen card']")
    content = pd.concat([frame["message"] + f" ({copy})" for copy in range(6)]).to_csv(index=False).encode()
    page.goto(server.url)
    page.locator("input[type=file]").set_input_files({"name": "bank.csv", "mimeType": "text/csv", "buffer": content})
    expect(page.get_by_role("checkbox", name="Use what the texts mean")).to_be_checked()
    expect(page.get_by_text("None of your data leaves")).to_be_visible()
    page.get_by_role("textbox", name="Class names").fill("age limit, lost or stolen card")
    page.get_by_role("button", name="Start labelling").click()
    expect(page.get_by_test_id("embedding")).to_contain_text("You can label meanwhile")
    expect(page.locator(".al-card .classes")).to_contain_text("%")
    rows = [press(page, "1")]
    waiting = ready(page)
    expect(page.get_by_test_id("embedding")).to_have_count(0)
    rows += [press(page, key) for key in "21212"]
    project = Project.open(server.home / "bank.alcore")
    assert (rows[1], list(project.labels)) == (waiting, rows)
    assert [mark for _, mark in report_of(project).switches] == ["embeddings"]
    expect(page.locator(".js-plotly-plot").first).to_contain_text("embeddings")


def test_a_model_that_cannot_be_had_is_explained_and_labelling_goes_on(server, page, sample_data, tmp_path):
    page.goto(server.url)
    page.locator("input[type=file]").set_input_files(sample_data / "sms_messages.csv")
    page.get_by_role("combobox", name="Language").fill(str(tmp_path))
    page.keyboard.press("Enter")
    page.get_by_role("textbox", name="Class names").fill("prize, lunch")
    page.get_by_role("button", name="Start labelling").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("relies on the words alone")
    assert press(page, "1") is not None


def test_compare_tells_the_model_the_names(server, page):
    page.goto(f"{server.url}/compare")
    choose(page, "Labelled table", "Bank questions")
    expect(page.get_by_role("checkbox", name="classes' names")).to_be_disabled()
    choose(page, "Model", "Automatic")
    page.get_by_text("Tell the model the classes' names").click()
    for name, value in (("Labels per trial", "2"), ("Trials", "2")):
        page.get_by_role("spinbutton", name=name).fill(value)
    page.get_by_role("button", name="Run the comparison").click()
    expect(page.get_by_text("The model was Automatic, with the classes' names")).to_be_visible()
