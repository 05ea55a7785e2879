"""The wait for the next row when 30 people answer at once, against one person's, and the server's memory."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

from active_labeller import read_table
from active_labeller.project import OpenProject
from active_labeller.sharing import CLASS, TEAM, Invitations, link
from active_labeller.sharing.classroom import Classroom, Plan
from active_labeller.tables import Table
from benchmarks.harness import ROOT, arguments, markdown, publish
from tests.browser.driver import launch, new_page
from tests.browser.guests import Visitor, shared_app

PEOPLE, PAUSE, ANSWERS = 30, 3.0, 20
# One person gives more answers, for a steady percentile. The server is idle at each, so the pause can be short.
ALONE_PAUSE, ALONE_ANSWERS, STRATEGIES = 0.25, 40, ["uncertainty", "dqn", "deal"]


def work(guest: Visitor, truth: list[str], answers: int, pause: float) -> list[float]:
    """The seconds from sending each answer to having the next row. Pauses vary from a half to one and a half times."""
    rng, waits = np.random.default_rng(list(guest.page["name"].encode())), []
    time.sleep(rng.uniform(0, pause))
    for _ in range(answers):
        start = time.perf_counter()
        assert guest.send("answer", truth[guest.card["row"]]) == ""
        waits.append(time.perf_counter() - start)
        time.sleep(max(0, pause * rng.uniform(0.5, 1.5) - waits[-1]))
    return waits


def invite(kind: str, table: Table, label: str, home: Path, name: str) -> tuple[str, str]:
    """The invitation's secret, and the owner's page for it."""
    if kind == TEAM:
        classes, frame = sorted(set(table.frame[label])), table.frame.drop(columns=label)
        project = OpenProject.create(home / f"{name}.alcore", frame, classes)
        return Invitations.here().invite(TEAM, name, project.identity).secret, f"/team?project={name}"
    room = Classroom.create(table, label, Plan(name, STRATEGIES, False, False, 100), None, lambda *_: None)
    return Invitations.here().invite(CLASS, room.folder.name).secret, f"/classroom?class={room.folder.name}"


def measure(kind: str, table: Table, label: str, screen: Page) -> list[object]:
    truth = table.frame[label].tolist()
    with TemporaryDirectory() as folder:
        os.environ["ALCORE_HOME"], os.environ["XDG_STATE_HOME"] = folder, f"{folder}/state"
        with shared_app(folder) as server:

            def guests(name: str, count: int) -> list[Visitor]:
                secret, page = invite(kind, table, label, Path(folder), name)
                screen.goto(Invitations.here().path.with_suffix(".link").read_text().strip() + page)
                screen.get_by_text("Let new people join").wait_for()
                return [Visitor(link(server.url, secret)).join(f"Guest {one}") for one in range(count)]

            for guest in guests("warm-up", len(STRATEGIES)):
                work(guest, truth, 15, 0.1)
            # They take turns: in a class there is one for each strategy, and a team's member carries on alone.
            few = guests("alone", len(STRATEGIES)) if kind == CLASS else guests("alone", 1) * len(STRATEGIES)
            alone = [wait for guest in few for wait in work(guest, truth, ALONE_ANSWERS, ALONE_PAUSE)]
            with ThreadPoolExecutor(PEOPLE) as threads:
                waits = threads.map(lambda guest: work(guest, truth, ANSWERS, PAUSE), guests("together", PEOPLE))
                together = np.concatenate(list(waits))
            memory = psutil.Process(server.process.pid).memory_info().rss
            screen.goto("about:blank")
    one, many = (round(1000 * np.percentile(some, 95)) for some in (alone, together))
    return [one, many, many / one, round(memory / 10**6)]


def main() -> None:
    data = arguments(__doc__).data
    tables = {
        "adult": (read_table(data / "dqn_paper" / "adult.csv.gz"), "label"),
        "SMS messages": (read_table(ROOT / "sample_data" / "sms_messages.csv"), "kind"),
    }
    with sync_playwright() as playwright:
        screen, lines = new_page(launch(playwright)), []
        for name, (table, label) in tables.items():
            for kind in (TEAM, CLASS):
                lines.append([kind, f"{name}, {len(table.frame):,} rows", *measure(kind, table, label, screen)])
                print(lines[-1], flush=True)
    publish("crowd", markdown(["", "table", "one person, ms", "30 people, ms", "ratio", "memory, MB"], lines))


if __name__ == "__main__":
    main()
