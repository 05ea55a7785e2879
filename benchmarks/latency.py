"""From a key press to the next row painted, in Chromium, beside a bare Streamlit fragment. Needs the bench extra."""

import subprocess
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, Page, sync_playwright
from sklearn.datasets import make_classification

from alcore import Project, read_table
from alcore.arrays import Ints
from benchmarks.harness import markdown, publish
from tests.browser.driver import CARD, Server, choose, launch, new_page, press, ready

KEYS, WARM_KEYS = 20, 12
STRATEGIES = {"uncertainty": "Uncertainty", "dqn": "Learned DQN", "deal": "DEAL ensemble"}
# Times each key until the end of the frame that paints the next row.
STOPWATCH = f"""() => {{
  window.times = []
  const row = () => document.querySelector('{CARD}')?.dataset.row
  const onFrame = window.requestAnimationFrame
  let inFrame = false
  window.requestAnimationFrame = work => onFrame(time => {{
    inFrame = true
    setTimeout(() => (inFrame = false))
    work(time)
  }})
  window.addEventListener("keydown", event => {{
    const before = row()
    const watch = new MutationObserver(() => {{
      if (row() === undefined || row() === before) return
      watch.disconnect()
      const stop = () => setTimeout(() => times.push(performance.now() - event.timeStamp))
      inFrame ? stop() : onFrame(stop)
    }})
    watch.observe(document.body, {{subtree: true, childList: true, attributeFilter: ["data-row"]}})
  }}, true)
}}"""


def write_table(path: Path, rows: int) -> Ints:
    """Seventeen numbers and three categories."""
    features, labels = make_classification(rows, n_informative=8, random_state=0)
    frame = pd.DataFrame(features.round(3)).add_prefix("x")
    for name in frame.columns[:3]:
        frame[name] = pd.qcut(frame[name], 5, labels=list("abcde"))
    frame.to_csv(path, index=False)
    return labels


def time_keys(page: Page, truth: Ints) -> list[float]:
    """One key a second."""
    page.evaluate("() => { window.times = [] }")
    for count in range(1, KEYS + 1):
        start = time.perf_counter()
        page.keyboard.press("12"[truth[int(page.locator(CARD).get_attribute("data-row") or 0)]])
        time.sleep(0.8)
        page.wait_for_function(f"times.length >= {count}", polling=50)
        time.sleep(max(0, start + 1 - time.perf_counter()))
    return page.evaluate("times")


def floor(browser: Browser, folder: Path) -> list[float]:
    command = ("-m", "streamlit", "run", "benchmarks/floor/bare.py", "--server.headless=true", "--server.port")
    with Server(folder, command) as server, new_page(browser) as page:
        page.goto(server.url)
        page.wait_for_selector(CARD)
        page.evaluate(STOPWATCH)
        return time_keys(page, np.zeros(KEYS + 1, dtype=int))


def each_strategy(page: Page, truth: Ints, title: str, times: dict[tuple[str, str], list[float]]) -> None:
    page.evaluate(STOPWATCH)
    for strategy, menu_entry in STRATEGIES.items():
        choose(page, "Strategy", menu_entry)
        time.sleep(4)
        page.locator(CARD).click()
        times[title, strategy] = time_keys(page, truth)


def peak_memory(server: Server, peak: list[int]) -> None:
    process = psutil.Process(server.process.pid)
    while server.process.poll() is None:
        peak[0] = max(peak[0], process.memory_info().rss)
        time.sleep(0.05)


def from_upload(browser: Browser, folder: Path, rows: int, times: dict, facts: dict[str, str]) -> None:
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
        each_strategy(page, truth, f"{rows:,} rows", times)
        facts[f"{rows:,} rows: the server's peak memory"] = f"{peak[0] / 2**30:.2f} GB"
        if rows == 100_000:
            with new_page(browser) as other:
                other.goto(f"{server.url}/compare")
                other.get_by_role("spinbutton", name="Trials").fill("500")
                other.get_by_role("button", name="Run the comparison").click()
                other.locator(".js-plotly-plot").wait_for()
            times[f"{rows:,} rows, a comparison running", "deal"] = time_keys(page, truth)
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


def long_project(browser: Browser, folder: Path, times: dict, facts: dict[str, str]) -> None:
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
        each_strategy(page, truth, "100,000 rows, 2,000 labels", times)


def main() -> None:
    times: dict[tuple[str, str], list[float]] = {}
    facts: dict[str, str] = {}
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser, folder = launch(playwright), Path(scratch)
        bare = floor(browser, folder)
        for size in (100_000, 1_000_000):
            from_upload(browser, folder, size, times, facts)
        long_project(browser, folder, times, facts)
        bare += floor(browser, folder)
    least = float(np.median(bare))
    rows: list[list[Any]] = [
        [*case, *(f"{value:.0f} ms (**{value / least:.1f}x**)" for value in np.percentile(found, [50, 95]))]
        for case, found in ({("a bare fragment (the floor)", ""): bare} | times).items()
    ]
    publish(
        "latency",
        markdown(["table", "strategy", "median", "p95"], rows) + "\n\n" + markdown(["", "measured"], facts.items()),
    )


if __name__ == "__main__":
    main()
