import re
import shlex
import shutil

import pandas as pd
from driver import choose, go, press, ready
from PIL import Image
from playwright.sync_api import expect

from active_labeller.cli import main
from active_labeller.project.project import report_of
from alcore import Project
from alcore.strategies.policy import shipped_policy
from pages.ui.learn.lessons import LESSONS


def upload(page, name, content, place=0):
    page.locator("input[type=file]").nth(place).set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path()


def test_a_broken_file_is_explained_and_a_guess_can_be_overruled(server, page):
    page.goto(f"{server.url}/projects")
    upload(page, "broken.csv", b'a,b\n1,"open\n2,x\n')
    expect(page.get_by_test_id("stAlert")).to_contain_text("quote")
    choose(page, "Quotes", "are ordinary text")
    expect(page.get_by_text("2 rows, 2 columns")).to_be_visible()
    page.get_by_role("button", name="Start labelling").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("Type the class names")


def test_review_corrects_merges_and_undoes(served, page):
    project, url = served()
    page.goto(url.replace("label?", "review?"))
    page.get_by_role("spinbutton", name="Row").fill("5")
    page.keyboard.press("Enter")
    expect(page.get_by_text(" · ".join(report_of(project).data.frame.iloc[4]))).to_be_visible()
    choose(page, "Label", "c0")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved: row 5 as c0")).to_be_visible()
    page.get_by_role("textbox", name="Note").fill("unsure")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Saved: note on row 5")).to_be_visible()
    page.get_by_role("textbox", name="Search").fill("unsure")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 row", exact=True)).to_be_visible()
    page.get_by_text("Rename or merge classes").click()
    page.get_by_role("textbox", name="New name").fill("c1")
    page.get_by_role("button", name="Rename or merge", exact=True).click()
    expect(page.get_by_text("two classes merged")).to_be_visible()
    assert project.labels == {4: "c1"}
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone: two classes merged")).to_be_visible()
    assert project.labels == {4: "c0"}
    page.get_by_role("button", name="Redo").click()
    expect(page.get_by_text("Redone: two classes merged")).to_be_visible()
    assert project.labels == {4: "c1"}


def test_a_target_is_set_and_reached(served, page, penguin_table):
    project, url = served(penguin_table, classes=[], answer_key="species")
    for _ in range(20):
        project.answer_from_key(project.ask())
    page.goto(url.replace("label?", "progress?"))
    page.get_by_role("spinbutton", name="Target accuracy").fill("80")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("accuracy")).to_contain_text("target reached")
    assert report_of(project).state.choices.target == 0.8
    page.get_by_role("spinbutton", name="Target accuracy").fill("")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Set a target")).to_be_visible()


def test_a_project_file_travels_and_is_renamed_and_deleted(served, server, page):
    project, url = served()
    page.goto(url)
    press(page, "1")
    go(page, "Export")
    assert pd.read_csv(downloaded(page, "Download history"))["kind"].tolist() == ["start", "answer"]
    content = downloaded(page, "Download project file").read_bytes()
    go(page, "Projects")
    page.get_by_role("button", name="Penguins").wait_for()
    upload(page, "moved.alcore", content)
    assert ready(page) == project.ask().row
    go(page, "Projects")
    page.locator(".st-key-rename-moved button").click()
    page.get_by_role("textbox", name="New name").fill("kept")
    page.keyboard.press("Enter")
    page.locator(".st-key-delete-kept button").click()
    assert Project.open(server.home / "kept.alcore").labels == project.labels
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_role("heading", name="kept")).to_have_count(0)
    assert not (server.home / "kept.alcore").exists()


def test_a_comparison_survives_a_reload_and_can_be_cancelled(server, page):
    page.goto(f"{server.url}/compare")
    page.get_by_role("spinbutton", name="Trials").fill("900")
    page.get_by_role("spinbutton", name="Labels per trial").fill("20")
    page.get_by_role("button", name="Run the comparison").click()
    expect(page.get_by_text("of 900 trials")).to_be_visible()
    page.reload()
    expect(page.locator(".js-plotly-plot")).to_have_count(1)
    expect(page.get_by_role("spinbutton", name="Trials")).to_have_value("900")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("This comparison was cancelled. The results below")).to_be_visible()
    for tab in ("State vectors", "Rows picked"):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel", name=tab).locator(".js-plotly-plot")).to_have_count(4)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save Learning curves as SVG").click()
    assert all(words in saved.value.path().read_text() for words in ("Accuracy on test rows", "DEAL ensemble"))
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save Rows picked, Random as PNG").click()
    assert Image.open(saved.value.path()).size == (2160, 1260)
    page.get_by_role("tab", name="Download").click()
    lines = pd.read_csv(downloaded(page, "Results as CSV"))
    assert (set(lines["strategy"]), lines["queries"].max()) == ({"uncertainty", "dqn", "deal", "random"}, 20)
    assert "Learning curves" in downloaded(page, "Report as HTML").read_text(encoding="utf-8")
    page.get_by_role("spinbutton", name="Trials").fill("2")
    page.get_by_role("button", name="Run the comparison").click()
    expect(page.get_by_text("Each strategy ran 2 trials of")).to_be_visible()
    page.get_by_role("combobox", name="Saved comparisons").click()
    page.get_by_role("option", name="cancelled").click()
    expect(page.get_by_role("spinbutton", name="Trials")).to_have_value("900")
    page.get_by_role("button", name="Delete").first.click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_role("spinbutton", name="Trials")).to_have_value("2")


def test_a_comparison_that_cannot_start_says_so_under_its_button(server, page):
    page.goto(f"{server.url}/compare")
    page.get_by_role("button", name="Clear all").click()
    page.keyboard.press("Escape")
    page.get_by_text("More options").click()
    button, error = page.get_by_role("button", name="Run the comparison"), page.get_by_test_id("stAlert")
    button.click()
    expect(error).to_have_text("Choose at least one strategy to compare.")
    assert 0 < error.bounding_box()["y"] - button.bounding_box()["y"] < 80


def test_a_number_being_typed_outlasts_a_change_higher_in_the_form(server, page, sample_data):
    page.goto(f"{server.url}/compare")
    choose(page, "Labelled table", "A file of mine")
    expect(page.get_by_role("button", name="Run the comparison", disabled=True)).to_be_visible()
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    trials = page.get_by_role("spinbutton", name="Trials")
    trials.fill("37")
    page.locator("input[type=file]").set_input_files(sample_data / "moons.csv")
    expect(page.get_by_role("button", name="Run the comparison", disabled=False)).to_be_visible()
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    assert (trials.input_value(), trials.evaluate("field => field === document.activeElement")) == ("37", True)


def test_the_command_repeats_a_comparison_on_a_file_read_differently(server, page, sample_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page.goto(f"{server.url}/compare")
    choose(page, "Labelled table", "A file of mine")
    page.locator("input[type=file]").set_input_files(shutil.copy(sample_data / "moons.csv", tmp_path))
    page.get_by_text("Change how the file is read").click()
    for name, value in (("Rows to leave out at the end", "200"), ("Labels per trial", "5"), ("Trials", "2")):
        page.get_by_role("spinbutton", name=name).fill(value)
    page.get_by_role("button", name="Run the comparison").click()
    page.get_by_role("tab", name="Download").wait_for()
    page.reload()
    expect(page.get_by_text("Using moons.csv")).to_be_visible()
    page.get_by_role("button", name="Stop using").click()
    expect(page.get_by_role("button", name="Run the comparison")).to_be_disabled()
    page.get_by_role("tab", name="Download").click()
    shown = pd.read_csv(downloaded(page, "Results as CSV"))
    words = shlex.split(page.locator("code", has_text="--read footer=200").inner_text())
    assert main([*words[2:], "--jobs", "1"]) == 0
    pd.testing.assert_frame_equal(pd.read_csv("results.csv"), shown)


def test_learn_plays_in_the_browser_and_keeps_its_example_in_the_address(server, page):
    page.goto(f"{server.url}/learn?data=checkerboard&strategies=deal&strategies=dqn&strategies=random&model=forest")
    player = page.locator(".al-player")
    expect(player.locator("figcaption b")).to_have_text(["DEAL ensemble", "Learned DQN", "Random"])
    expect(page.locator(".js-plotly-plot")).to_have_count(5)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('.al-player').dataset.step > 1")
    page.get_by_role("slider", name="Labels so far").fill("39")
    page.get_by_role("button", name="One step forward").click()
    expect(player).to_contain_text("40 of 40 labels")
    assert page.evaluate("document.documentElement.style.getPropertyValue('--al-step')") == "1"
    go(page, "Projects")
    page.get_by_text("Or try a sample").wait_for()
    go(page, "Learn")
    expect(player.locator("canvas")).to_have_count(3)
    page.wait_for_url("**data=checkerboard*")
    for name, lesson in reversed(LESSONS.items()):
        page.get_by_text(lesson.title, exact=True).click()
        expect(player.locator("canvas")).to_have_count(len(lesson.setup.strategies) + (name == "race"))
        page.wait_for_url(f"**lesson={name}&*")
        page.wait_for_selector('[data-test-script-state="notRunning"]')
        expect(page.get_by_test_id("stAlert")).to_have_count(0)


def test_beat_the_machine_by_mouse_and_keyboard(server, page):
    page.goto(f"{server.url}/learn?lesson=race")
    board = page.locator(".al-player canvas").first
    board.click(position={"x": 60, "y": 60})
    expect(page.locator(".racing output")).to_contain_text("1 of 40")
    board.press("ArrowDown")
    board.press("Enter")
    expect(page.locator(".racing output")).to_contain_text("2 of 40")
    page.wait_for_url("**picks=*.*.*")
    page.reload()
    expect(page.locator(".racing output")).to_contain_text("2 of 40")
    go(page, "Projects")
    page.get_by_text("Or try a sample").wait_for()
    go(page, "Learn")
    expect(page.locator(".racing output")).to_contain_text("2 of 40")
    page.get_by_role("button", name="Start again").click()
    expect(page.locator(".racing output")).to_have_text("Click a grey point in your panel.")


def test_clicks_that_are_sent_during_a_rerun_all_count(server, browser):
    page, replies = browser.new_page(), []

    def hold_replies(socket):
        socket.connect_to_server().on_message(lambda message: replies.append((socket, message)))

    def let_through(milliseconds):
        page.wait_for_timeout(milliseconds)
        while replies:
            socket, message = replies.pop(0)
            socket.send(message)

    page.route_web_socket("**/stream", hold_replies)
    page.goto(f"{server.url}/learn?lesson=race")
    board, score = page.locator(".al-player canvas").first, page.locator(".racing output")
    for _ in range(600):
        let_through(100)
        if board.is_visible() and "seed=" in page.url:
            break
    # The server writes each pick into the address, but the browser has not heard of that when it sends the next.
    for click in range(4):
        board.click(position={"x": 40 + 40 * click, "y": 100})
        page.wait_for_timeout(500)
    for _ in range(150):
        let_through(100)
        if "4 of 40" in score.inner_text():
            break
    assert "4 of 40" in score.inner_text() and re.search(r"picks=\w+(\.\d+){4}$", page.url)


def test_back_returns_to_the_last_lesson_and_a_missing_policy_is_named(server, page):
    page.goto(f"{server.url}/learn?lesson=honest&strategies=random&strategies=policy: gone")
    expect(page.get_by_test_id("stAlert")).to_contain_text("gone")
    page.get_by_text("3 The state vector").click()
    expect(page.locator(".al-player canvas")).to_have_count(3)
    page.wait_for_url("**lesson=state*")
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    page.go_back()
    expect(page.get_by_text("picks the hardest points")).to_be_visible()
    expect(page.locator(".al-player canvas")).to_have_count(1)


def test_learn_takes_two_columns_of_an_own_table(server, page, sample_data):
    page.goto(f"{server.url}/learn?data=own")
    upload(page, "penguins.csv", (sample_data / "penguins.csv").read_bytes())
    expect(page.locator(".al-player canvas")).to_have_count(2)
    expect(page.locator(".al-player .classes span")).to_have_text(["Adelie", "Chinstrap", "Gentoo"])


def test_training_survives_a_reload_and_can_be_cancelled(server, page):
    page.goto(f"{server.url}/train")
    choose(page, "Model that it practises with", "Linear SVM")
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Training “My policy”")).to_be_visible()
    expect(page.get_by_role("combobox", name="Model that")).to_have_value("Linear SVM")
    expect(page.get_by_text("of 300")).to_be_visible(timeout=120_000)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("nothing was saved")).to_be_visible()
    assert not list(server.home.glob("My policy*"))


def test_an_uploaded_policy_is_a_strategy_and_outlives_its_file(served, server, page, answer, clouds):
    project, url = served()
    answer(project, clouds(200)[1], 6)
    page.goto(f"{server.url}/train")
    expect(page.locator("input[type=file]")).to_have_count(2)
    upload(page, "junk.json", b"{}", 1)
    expect(page.get_by_text("not a policy")).to_be_visible()
    upload(page, "shared.policy.json", shipped_policy("dqn-paper").to_json().encode(), 1)
    assert downloaded(page, "Download").read_text() == shipped_policy("dqn-paper").to_json()
    page.goto(url)
    page.get_by_role("combobox", name="Strategy").fill("shared")
    page.get_by_role("option", name="policy: shared").click()
    expect(page.locator(".al-card")).to_contain_text("rated this row best")
    (server.home / "shared.policy.json").unlink()
    page.reload()
    press(page, "1")
    assert "rated this row best" in Project.open(project.path).ask().reason

    (server.home / "shared.policy.json").write_text(shipped_policy("evolved").to_json())
    page.reload()
    ready(page)
    page.get_by_role("combobox", name="Strategy").fill("shared")
    page.get_by_role("option", name="policy: shared").click()
    expect(page.locator(".al-card .status")).to_contain_text("a change of settings")
    assert report_of(project).choices.options["policy"] == shipped_policy("evolved").to_json()
    page.get_by_role("button", name="Switch to DEAL").click()
    expect(page.get_by_role("combobox", name="Strategy")).to_have_value("DEAL ensemble")
