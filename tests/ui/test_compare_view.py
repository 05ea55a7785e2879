from types import SimpleNamespace

from streamlit.testing.v1 import AppTest


def show(study, error):
    from pages.ui.compare import view

    view._say_how_it_ended(study, error)


def test_a_comparison_that_an_error_stopped_gives_one_message():
    study = SimpleNamespace(trials=[[]] * 3, first=SimpleNamespace(trials=20), failed=True, cancelled=False)
    page = AppTest.from_function(show, args=(study, "It ran out of memory."), default_timeout=60).run()
    (message,) = [*page.error, *page.warning, *page.info]
    assert "out of memory" in message.value and "first 3 of its 20" in message.value
