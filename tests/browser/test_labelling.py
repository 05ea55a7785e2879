import time

import pandas as pd
import pytest
from driver import CARD, choose, go, press, ready
from playwright.sync_api import expect

from alcore import Project, read_table


@pytest.mark.parametrize(
    ("strategy", "reason"),
    [("Uncertainty", "least sure"), ("Learned DQN", "rated this row best"), ("DEAL ensemble", "expert")],
)
def test_from_upload_to_download(strategy, reason, server, page, clouds):
    table, truth = clouds(80)
    content = table.frame.assign(code="00292").to_csv(index=False, sep=";").encode()
    page.goto(server.url)
    page.locator("input[type=file]").set_input_files(
        {"name": f"{reason}.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.get_by_text("More settings", exact=True).click()
    choose(page, "How should rows be chosen?", strategy)
    page.get_by_role("textbox", name="Class names").fill("c0, c1")
    page.get_by_role("button", name="Start labelling").click()
    given = {}
    for _ in range(8):
        row = ready(page)
        press(page, "12"[truth[row] == "c1"])
        given[row] = truth[row]
    expect(page.locator(CARD)).to_contain_text(reason)
    expect(page.get_by_test_id("class-counts")).to_contain_text("8 of 80")
    expect(page.locator(".js-plotly-plot")).to_have_count(3 if reason == "expert" else 2)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    out = read_table(download.value.path()).frame
    assert out["label"][out["label"] != ""].to_dict() == given
    assert set(out["code"]) == {"00292"}
    row = ready(page)
    page.reload()
    assert ready(page) == row


def test_a_sample_starts_in_one_click_and_plays_itself_on_one_screen(server, page):
    page.goto(server.url)
    page.get_by_role("button", name="Breast cancer").click()
    ready(page)
    choose(page, "Strategy", "DEAL ensemble")
    page.wait_for_function("document.activeElement === document.body")
    page.get_by_label("How many rows").fill("7")
    page.get_by_role("button", name="Label the next 7 from the answer key").click()
    expect(page.get_by_test_id("class-counts")).to_contain_text("7 of 569")
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    for part in page.locator(".js-plotly-plot, .al-card").all():
        box = part.bounding_box()
        assert box["y"] + box["height"] <= 768
    assert len(Project.open(server.home / "Breast cancer.alcore").labels) == 7


def test_careless_input_never_labels_an_unseen_row(served, page):
    project, url = served()
    page.goto(url)
    held = ready(page)
    for _ in range(8):
        page.keyboard.down("1")
        time.sleep(0.1)
    page.keyboard.up("1")
    clicked, button = ready(page), page.locator(".al-card .classes button").nth(1).bounding_box()
    page.mouse.move(button["x"] + 20, button["y"] + 20)
    for count in (1, 2):  # A double click whose second half lands on the next row.
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        ready(page)
    page.keyboard.press("a")
    page.keyboard.type("s12u\n")
    expect(page.locator(".al-card .classes button")).to_have_count(3)
    burst = ready(page)
    page.evaluate(
        "for (const key of '1222') document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}))"
    )
    ready(page)
    assert project.labels == {held: "c0", clicked: "c1", burst: "c0"}
    assert project.classes == ["c0", "c1", "s12u"]


def test_skip_undo_and_the_last_row(served, page, clouds):
    project, url = served(clouds(3)[0])
    page.goto(url)
    first = ready(page)
    choose(page, "Strategy", "Random")
    expect(page.locator(CARD)).to_contain_text("a change of strategy")
    press(page, "u")
    expect(page.get_by_role("combobox", name="Strategy")).to_have_value("Uncertainty")
    press(page, "s")
    press(page, "u")
    assert ready(page) == first
    for key in "12s":
        press(page, key)
    expect(page.get_by_test_id("all-done")).to_contain_text("the rows that you skipped on the Review page")
    assert sorted(project.labels.values()) == ["c0", "c1"]


def test_many_classes_are_searched_and_the_likeliest_come_first(served, page, clouds):
    table, truth = clouds(120, classes=12)
    project, url = served(read_table(table.frame.assign(y0=truth[:60] + [""] * 60)), label_column="y0")
    page.goto(url)
    row, shares = ready(page), project.ask().probabilities
    assert page.locator(".al-card .name").all_inner_texts() == sorted(shares, key=lambda name: -shares[name])
    page.keyboard.type("/c11\n")
    ready(page)
    assert project.labels[row] == "c11"


def test_an_outdated_tab_is_told_and_catches_up(served, page, browser):
    project, url = served()
    other = browser.new_page()
    for tab in (page, other):
        tab.goto(url)
        row = ready(tab)
    press(other, "1")
    press(page, "2")
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    assert (project.labels, ready(page)) == ({row: "c0"}, ready(other))


def test_an_answer_that_cannot_be_saved_says_so(served, page):
    project, url = served()
    page.goto(url)
    row, away = ready(page), project.path.with_suffix(".away")
    project.path.rename(away)
    press(page, "1")
    expect(page.locator(".al-card .problem")).to_contain_text("not saved")
    away.rename(project.path)
    assert press(page, "2") == row
    assert project.labels == {row: "c1"}


def test_users_text_stays_text_on_every_page(served, page, server):
    bait = f"{server.url}/bait"
    texts = [f"![x]({bait})", f'<img src="{bait}">', "**b** :smile: -> $x$", ">50K", "__init__"]
    frame = pd.DataFrame({texts[0]: texts * 8, texts[1]: list("12345678") * 5, "y": (texts[:2] * 10 + [""] * 20)})
    name, fetched = "`a` [b](c) __d__ &amp;", []
    project, _ = served(read_table(frame), name, classes=texts, label_column="y", check_every=2)
    page.on("request", lambda request: request.url.endswith("bait") and fetched.append(request.url))
    page.goto(server.url)
    page.locator('[class*="st-key-resume"] button').first.click()
    row = ready(page)
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
    assert page.locator(".al-card .name").all_inner_texts() == texts
    assert page.locator(".al-card dt").all_inner_texts() == texts[:2]
    assert page.locator(".al-card dd").first.inner_text() == texts[row % 5]
    for key in "3412":
        press(page, key)
    go(page, "Progress")
    page.get_by_role("tab", name="Class by class").click()
    expect(page.locator(".ytick text", has_text=">50K")).to_be_visible()
    page.get_by_role("tab", name="What the model relies on").click()
    expect(page.locator(".legendtext", has_text="<img src=")).to_be_visible()
    for title in ("Review", "Export"):
        go(page, title)
        expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()
        expect(page.get_by_test_id("class-counts")).to_contain_text(texts[1])
    page.locator("input[type=file]").set_input_files(
        {"name": "![x](bait).csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n"}
    )
    alert = page.get_by_test_id("stAlert")
    expect(alert).to_contain_text("lacks columns")
    assert texts[0] in alert.inner_text().replace("\u2060", "")
    assert (fetched, alert.locator("a, img").count(), len(project.labels)) == ([], 0, 24)


def test_the_strategy_menu_shows_its_groups(page, served):
    page.goto(served()[1])
    ready(page)
    page.get_by_role("combobox", name="Strategy").click()
    for title, note in (("Uncertainty", "main"), ("DEAL ensemble", "our tuned form"), ("Evolved scorer", "learned")):
        option = page.get_by_role("option", name=title, exact=True)
        assert note in option.evaluate("option => getComputedStyle(option.firstChild, '::after').content")
