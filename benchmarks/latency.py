"""From a key press to the next row painted, in Chromium, beside a bare Streamlit fragment. Needs the bench extra."""

import argparse
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, Page, sync_playwright
from sklearn.datasets import make_classification

from active_labeller import Project, read_table
from alcore.arrays import Ints
from benchmarks.harness import markdown, publish
from benchmarks.pictures import write_photos
from tests.browser.driver import CARD, Server, choose, launch, new_page, press, ready

KEYS, WARM_KEYS, FLOOR_KEYS = 20, 12, 10
# Enough keys to meet a refit, which at this size comes about once in 60 labels.
TEXT_LABELS, TEXT_KEYS = 3000, 80
PICTURES = 500
CASES = ("100000", "1000000", "long", "text", "pictures")
STRATEGIES = {"uncertainty": "Uncertainty", "dqn": "Learned DQN", "deal": "DEAL ensemble"}
FLOOR = ("-m", "streamlit", "run", "benchmarks/floor/bare.py", "--server.headless=true", "--server.port")
# Times each key or click until the end of the frame that paints the next row, and until the card has its receipt.
STOPWATCH = f"""() => {{
  const row = () => document.querySelector('{CARD}')?.dataset.row
  const saving = () => document.querySelector(".al-card[data-ready=false]") !== null
  const onFrame = window.requestAnimationFrame
  let inFrame = false
  window.requestAnimationFrame = work => onFrame(time => {{
    inFrame = true
    setTimeout(() => (inFrame = false))
    work(time)
  }})
  const start = event => {{
    const before = row(), timing = (window.timing = {{}})
    const stop = name => {{
      const note = () => setTimeout(() => (timing[name] = performance.now() - event.timeStamp))
      inFrame ? note() : onFrame(note)
    }}
    const watch = new MutationObserver(() => {{
      if (row() === undefined || row() === before) return
      if (!("ahead" in timing)) {{
        timing.ahead = saving()
        stop("painted")
      }}
      if (saving()) return
      watch.disconnect()
      stop("saved")
    }})
    watch.observe(document.body, {{subtree: true, childList: true, attributeFilter: ["data-row", "data-ready"]}})
  }}
  for (const kind of ["keydown", "click"]) window.addEventListener(kind, start, true)
}}"""


class Bench:
    """The floor is timed just before and after each series, so that both meet the same load on the machine."""

    def __init__(self, browser: Browser, folder: Path, floor: Page) -> None:
        self.browser, self.folder, self._floor = browser, folder, floor
        self.lines: list[list[str]] = []
        self.facts: dict[str, str] = {}

    def floor(self) -> list[float]:
        timings = time_keys(self._floor, lambda _: self._floor.keyboard.press("1"), FLOOR_KEYS, 0.15)
        return timings["painted"].tolist()

    def series(self, title: str, strategy: str, page: Page, give: Callable[[int], None], keys: int = KEYS) -> None:
        before, timings = self.floor(), time_keys(page, give, keys, 1)
        self.note(title, strategy, timings, before + self.floor())

    def note(self, title: str, strategy: str, timings: pd.DataFrame, floor: list[float]) -> None:
        least = np.median(floor)
        times = [*np.percentile(timings["painted"], [50, 95]), timings["saved"].median()]
        cells = [f"{value:.0f} ms (**{value / least:.1f}x**)" for value in times]
        self.lines.append([title, strategy, f"{least:.0f} ms", *cells, f"{timings['ahead'].sum()} of {len(timings)}"])


def write_table(path: Path, rows: int) -> Ints:
    """Seventeen numbers and three categories."""
    features, labels = make_classification(rows, n_informative=8, random_state=0)
    frame = pd.DataFrame(features.round(3)).add_prefix("x")
    for name in frame.columns[:3]:
        frame[name] = pd.qcut(frame[name], 5, labels=list("abcde"))
    frame.to_csv(path, index=False)
    return labels


def time_keys(page: Page, give: Callable[[int], None], keys: int, seconds: float) -> pd.DataFrame:
    """`give(row)` answers. The page is left alone for most of the time between two answers."""
    timings: list[dict[str, Any]] = []
    for _ in range(keys):
        start = time.perf_counter()
        give(int(page.locator(CARD).get_attribute("data-row") or 0))
        time.sleep(0.8 * seconds)
        page.wait_for_function("timing.painted && timing.saved", polling=20)
        timings.append(page.evaluate("timing"))
        time.sleep(max(0, start + seconds - time.perf_counter()))
    return pd.DataFrame(timings)


def by_key(page: Page, truth: Ints, row: int) -> None:
    page.keyboard.press("12"[truth[row]])


def by_name(page: Page, truth: list[str], row: int) -> None:
    """By its key if it has one, or else by a click."""
    place = page.locator(".al-card .name").all_text_contents().index(truth[row])
    if place < 9:
        page.keyboard.press(str(place + 1))
    else:
        page.locator(".al-card .classes button").nth(place).click()


def at_rest(page: Page) -> None:
    ready(page)
    page.wait_for_selector('.al-card:not([data-ahead="coming"])')
    page.wait_for_selector('[data-test-script-state="notRunning"]')


def each_strategy(bench: Bench, page: Page, truth: Ints, title: str) -> None:
    page.evaluate(STOPWATCH)
    for strategy, menu_entry in STRATEGIES.items():
        choose(page, "Strategy", menu_entry)
        time.sleep(0.5)
        at_rest(page)
        bench.series(title, strategy, page, partial(by_key, page, truth))


def peak_memory(server: Server, peak: list[int]) -> None:
    process = psutil.Process(server.process.pid)
    while server.process.poll() is None:
        peak[0] = max(peak[0], process.memory_info().rss)
        time.sleep(0.05)


def from_upload(bench: Bench, rows: int) -> None:
    browser, folder, facts = bench.browser, bench.folder, bench.facts
    truth, peak = write_table(folder / f"{rows}.csv", rows), [0]
    page, start = new_page(browser), time.perf_counter()
    with Server(folder) as server, page:
        threading.Thread(target=peak_memory, args=(server, peak), daemon=True).start()
        page.goto(server.url)
        page.get_by_text("Or try a sample").wait_for()
        facts["from the command to the first page"] = f"{time.perf_counter() - start:.1f} s"
        start = time.perf_counter()
        page.locator("input[type=file]").set_input_files(folder / f"{rows}.csv")
        page.get_by_role("textbox", name="Class names").fill("a, b")
        page.get_by_role("button", name="Start labelling").click()
        ready(page)
        facts[f"{rows:,} rows: from upload to the first row"] = f"{time.perf_counter() - start:.1f} s"
        for _ in range(WARM_KEYS):
            press(page, "12"[truth[ready(page)]])
        each_strategy(bench, page, truth, f"{rows:,} rows")
        facts[f"{rows:,} rows: the server's peak memory"] = f"{peak[0] / 2**30:.2f} GB"
        if rows == 100_000:
            floor = bench.floor() + bench.floor()  # Before the comparison, whose load would raise it.
            with new_page(browser) as other:
                other.goto(f"{server.url}/compare")
                other.get_by_role("spinbutton", name="Trials").fill("500")
                other.get_by_role("button", name="Run the comparison").click()
                other.locator(".js-plotly-plot").wait_for()
            timings = time_keys(page, partial(by_key, page, truth), KEYS, 1)
            bench.note(f"{rows:,} rows, a comparison running", "deal", timings, floor)
    project, costs = Project.open(folder / f"{rows}.alcore"), []
    project.switch(strategy="uncertainty")
    for _ in range(30):
        start = time.perf_counter()
        answer(project, truth)
        costs.append(time.perf_counter() - start)
    facts[f"{rows:,} rows: a step, without looking ahead"] = f"{1000 * np.median(costs):.0f} ms"


def answer(project: Project, truth: Ints) -> None:
    question = project.ask()
    assert question is not None
    project.answer(question, "ab"[truth[question.row]])


def long_project(bench: Bench) -> None:
    browser, folder, facts = bench.browser, bench.folder, bench.facts
    truth, memory = write_table(folder / "long.csv", 100_000), []
    project = Project.create(folder / "long.alcore", read_table(folder / "long.csv"), ["a", "b"], model="logistic")
    # Logistic regression fills the first part of the log sooner.
    for count in range(1, 2001):
        answer(project, truth)
        if count in (1000, 2000):
            memory.append(psutil.Process().memory_info().rss / 2**20)
        if count == 950:
            project.switch(model="auto")
    facts["memory gained from label 1,000 to label 2,000"] = f"{memory[1] - memory[0]:+.0f} MB"
    start, script = time.perf_counter(), "import alcore, sys; alcore.Project.open(sys.argv[1]).ask()"
    subprocess.run([sys.executable, "-c", script, project.path], check=True)
    facts["2,000 labels on 100,000 rows: reopening in a new process"] = f"{time.perf_counter() - start:.1f} s"
    with Server(folder) as server, new_page(browser) as page:
        page.goto(f"{server.url}/label?project=long")
        ready(page)
        each_strategy(bench, page, truth, "100,000 rows, 2,000 labels")


def long_text(bench: Bench, data: Path) -> None:
    frame = read_table(data / "text" / "banking77.csv.gz").frame.sample(frac=1, random_state=0, ignore_index=True)
    truth = frame["label"].tolist()
    frame.loc[TEXT_LABELS:, "label"] = ""
    project = Project.create(bench.folder / "text.alcore", read_table(frame), label_column="label")
    with Server(bench.folder) as server, new_page(bench.browser) as page:
        page.goto(f"{server.url}/label?project=text")
        at_rest(page)
        page.evaluate(STOPWATCH)
        title = f"{len(frame):,} texts, {len(project.classes)} classes, {TEXT_LABELS:,} labels"
        bench.series(title, "uncertainty", page, partial(by_name, page, truth), TEXT_KEYS)


def photographs(bench: Bench) -> None:
    (folder := bench.folder / "photos").mkdir()
    write_photos(folder, PICTURES)
    table = read_table(folder)
    truth = table.frame["file"].str.removesuffix(".jpg").astype(int).to_numpy() % 2
    Project.create(bench.folder / "photos.alcore", table, ["a", "b"])
    with Server(bench.folder) as server, new_page(bench.browser) as page:
        page.goto(f"{server.url}/label?project=photos")
        for _ in range(WARM_KEYS):
            press(page, "12"[truth[ready(page)]])
        time.sleep(2)
        at_rest(page)
        page.evaluate(STOPWATCH)
        bench.series(f"{PICTURES} photographs", "uncertainty", page, partial(by_key, page, truth), 2 * KEYS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that docs/results/README.md describes, for the text case")
    parser.add_argument("--only", nargs="+", choices=CASES, help="print these cases, and leave docs/results/ alone")
    options = parser.parse_args()
    cases = options.only or CASES
    if "text" in cases and not options.data:
        parser.error("The text case needs --data.")
    with TemporaryDirectory() as scratch, sync_playwright() as playwright, Server(scratch, FLOOR) as server:
        floor = new_page(browser := launch(playwright))
        floor.goto(server.url)
        floor.wait_for_selector(CARD)
        floor.evaluate(STOPWATCH)
        bench = Bench(browser, Path(scratch), floor)
        for case in cases:
            if case == "text":
                long_text(bench, options.data)
            elif case == "pictures":
                photographs(bench)
            elif case == "long":
                long_project(bench)
            else:
                from_upload(bench, int(case))
    header = ["table", "strategy", "floor", "median", "p95", "median until saved", "painted ahead"]
    text = markdown(header, bench.lines) + "\n\n" + markdown(["", "measured"], bench.facts.items())
    print(text) if options.only else publish("latency", text)


if __name__ == "__main__":
    main()
