from types import SimpleNamespace

import pandas as pd
from streamlit.testing.v1 import AppTest

from active_labeller.storage import home
from alcore.strategies.policy import shipped_policy
from pages.ui.train.job import keep_policy


def show(job):
    from pages.ui.train import view

    view.finished(job)


def test_a_run_says_saved_only_while_its_own_policy_is_there():
    name = keep_policy(shipped_policy("dqn-paper").to_json().encode(), "mine")
    job = SimpleNamespace(name=name, saved=home.read_policy(name), error="", cancelled=False, progress=pd.DataFrame())

    # Each new AppTest searches all installed packages for components.
    page = AppTest.from_function(show, args=(job,), default_timeout=60)

    def said():
        page.run()
        assert not page.exception
        (message,) = [*page.success, *page.info]
        return message.value

    assert "Saved as mine" in said()
    home.delete(name, home.POLICY)
    assert "has been deleted" in said()
    assert keep_policy(shipped_policy("evolved").to_json().encode(), "mine") == name
    assert "has been deleted" in said()
