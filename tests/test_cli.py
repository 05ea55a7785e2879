import json
import os
import shlex
import shutil
import socket
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from active_labeller import cli
from active_labeller.cli import main
from active_labeller.storage import home
from alcore import Project, read_table
from alcore.training.schedule import PRESETS, Schedule


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch, sample_data):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample_data / "penguins.csv", tmp_path)


def run(command):
    return main(shlex.split(command))


def test_export_and_predict(penguin_table, capsys):
    Project.create(home.path_of("birds"), read_table(penguin_table.frame.assign(note="=1")), label_column="species")
    assert run("export birds out.csv") == 0
    assert "344 cells that a spreadsheet would run" in capsys.readouterr().out
    assert run("export home/birds.alcore plain.csv --verbatim") == 0
    assert [pd.read_csv(name)["note"][0] for name in ("out.csv", "plain.csv")] == ["'=1", "=1"]
    assert run("predict birds penguins.csv out.xlsx") == 0
    out = read_table("out.xlsx").frame
    assert (out["prediction"] == out["species"]).mean() > 0.98


def test_compare_says_what_it_left_out_and_where_it_stopped(penguin_table, capsys):
    frame = penguin_table.frame.copy()
    frame.loc[frame.index % 10 > 0, "species"] = ""
    frame.to_csv("few.csv", index=False)
    assert run("compare few.csv --label species --strategies random --budget 100 --trials 2 --jobs 1 --out o.csv") == 0
    said, queries = capsys.readouterr().out, pd.read_csv("o.csv")["queries"].max()
    assert "35 rows in 3 classes, leaving out 309 with no class" in said
    assert f"up to {queries} labels, which is every row that it could choose" in said


def test_the_dqn_protocol_stops_at_the_target():
    assert (
        run("compare penguins.csv --label species --strategies random --out o.csv --protocol dqn-paper --jobs 1") == 0
    )
    for _, trial in pd.read_csv("o.csv").query("queries > 0").groupby("trial"):
        assert (trial["accuracy"] >= trial["target"]).tolist() == [False] * (len(trial) - 1) + [True]


def test_a_trained_policy_can_be_compared(monkeypatch, tmp_path):
    monkeypatch.setitem(PRESETS, "quick", Schedule(iterations=2, warm_episodes=3, validation_tasks=2, final_tasks=2))
    assert run("train --data . --label species --preset quick --out mine.json --log log") == 0
    assert [json.loads(line)["iteration"] for line in (tmp_path / "log").read_text().splitlines()] == [1, 2]
    assert run("compare penguins.csv --label species --strategies mine.json --out o.csv --budget 3 --jobs 1") == 0
    assert set(pd.read_csv("o.csv")["strategy"]) == {"mine.json"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("export nothing.alcore out.csv", "No such file"),
        ("export penguins.csv out.csv", "not an Active Labeller project"),
        ("compare penguins.csv --label species --strategies best --out o.csv", "no strategy called"),
        ("compare penguins.csv --label species --strategies deal --set deal --out o.csv", "--set takes"),
        ("compare penguins.csv --label species --strategies deal --out nowhere/o.csv", "cannot be written"),
        (
            "compare penguins.csv --label species --strategies deal --read sep=, --out o.csv",
            "The options are: encoding",
        ),
        ("compare penguins.csv --label species --strategies deal --read quotes=no --out o.csv", "true or false"),
        ("compare penguins.csv --label species --strategies deal --read header=top --out o.csv", "header"),
        ("train --data nowhere --out o.json", "no tables"),
        ("nothing.csv", "no file"),
    ],
)
def test_mistakes_exit_with_status_2(command, message, capsys):
    assert run(command) == 2
    assert message in capsys.readouterr().err


def test_a_busy_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run(f"--no-browser --port {taken.getsockname()[1]}") == 2
    assert "is in use" in capsys.readouterr().err


def test_a_console_without_the_letters_and_a_missing_model_are_both_survived(new_project, tmp_path, monkeypatch):
    table = read_table(b"text,y\n" + b"win a big prize now,a\nsee you at lunch today,b\n" * 3)
    monkeypatch.setattr(
        "active_labeller.features.embeddings.embed", lambda texts, *_: np.eye(len(texts), 4, dtype="f4")
    )
    project = new_project(table, label_column="y", columns={"text": "text"}, embeddings=str(tmp_path))
    command = [sys.executable, "-m", "alcore", "export", project.path, tmp_path / "Łódź.csv"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, b"Wrote 6 rows" in done.stdout) == (0, True)
    assert done.stderr.startswith(b"The text is read by its words (TF-IDF) instead")


def test_abbreviations_that_a_release_took_keep_their_meaning():
    given = cli._command_parser().parse_args(
        ["compare", "a.csv", "--label", "x", "--out", "b.csv", "--strat", "random", "--b", "7"]
    )
    assert (given.strategies, given.budget, given.batch) == ("random", 7, 1)
    given = cli._app_parser().parse_args(["--ho", "here", "--n"])
    assert (given.home.name, given.no_browser, given.host) == ("here", True, None)
