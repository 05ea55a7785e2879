from types import SimpleNamespace

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from active_labeller.storage import home
from alcore.strategies.policy import shipped_policy
from pages.ui.train.job import keep_policy
from pages.ui.train.verdict import verdict


def log(scores):
    tests = [{"validation": float(score), "random": 10.0, "uncertainty": 7.0} for score in scores]
    return pd.DataFrame([{}, *tests]).assign(iteration=range(len(scores) + 1), iterations=len(scores))


def show(job):
    from pages.ui.train import view

    view.finished(job)


def test_a_run_says_saved_only_while_its_own_policy_is_there():
    name = keep_policy(shipped_policy("dqn-paper").to_json().encode(), "mine")
    job = SimpleNamespace(name=name, saved=home.read_policy(name), error="", cancelled=False, preset="quick")
    job.progress = log([24, 16, 15, 14])

    # Each new AppTest searches all installed packages for components.
    page = AppTest.from_function(show, args=(job,), default_timeout=60)

    def said():
        page.run()
        assert not page.exception
        (message,) = [*page.success, *page.info, *page.warning]
        return message.value

    assert "worse than Random" in said() and not page.success
    assert any("Saved as “mine”" in one.proto.body for one in page.get("html"))
    home.delete(name, home.POLICY)
    assert "has been deleted" in said()
    assert keep_policy(shipped_policy("evolved").to_json().encode(), "mine") == name
    assert "has been deleted" in said()


@pytest.mark.parametrize(
    ("scores", "kind", "words"),
    [
        ([24, 16, 15, 14], "warning", "needed 14.0 to 16.0 labels, against 10.0 for Random and 7.0 for Uncertainty"),
        ([9, 11, 12, 20], "warning", "about as well as Random"),
        ([8, 8, 9, 20], "info", "but did worse than Uncertainty"),
        ([6, 8, 9, 20], "info", "about as well as Uncertainty"),
        ([5, 6, 6, 20], "success", "beat Random and Uncertainty"),
    ],
)
def test_the_verdict_holds_for_whichever_version_was_saved(scores, kind, words):
    shown, text = verdict(log(scores), "quick")
    assert shown == kind and words in text


def test_a_cancelled_run_promises_no_chart():
    job = SimpleNamespace(error="", cancelled=True, progress=log([]))
    page = AppTest.from_function(show, args=(job,), default_timeout=60).run()
    said = "".join(one.proto.body for one in page.get("html"))
    assert "Training stopped before" in said and "will appear" not in said
