"""The Compare page: simulates labelling with several strategies, on a table whose classes are known."""

from typing import Any

import streamlit as st

from active_labeller.comparisons import MAX_BATCH, MAX_POOL
from active_labeller.features import DEFAULT_MODEL, MODELS, PICTURE_MODELS, reads_terms
from active_labeller.goals import USUAL_RECALL
from active_labeller.storage import home
from active_labeller.titles import METRIC_TITLES, MODEL_TITLES, title_of
from pages.ui import choices
from pages.ui.chart import placeholder
from pages.ui.compare import view
from pages.ui.compare.goal import goal_field, table_fields
from pages.ui.compare.job import ComparisonJob, jobs, wake_workers
from pages.ui.compare.study import Study
from pages.ui.embedding_fields import embedding_fields, picture_model_fields
from pages.ui.labelled_tables import sample_table
from pages.ui.navigation import ensure_routed
from pages.ui.text import heading, hint, reported

USUAL = ["uncertainty", "dqn", "deal", "random"]
# The form's defaults for sorting every row (False) and for finding one class (True).
STARTS: dict[bool, dict[str, Any]] = {
    False: {"strategies": USUAL, "model": "logistic", "metric": "accuracy", "budget": 100},
    True: {
        "strategies": ["likeliest", "uncertainty", "random"],
        "model": "auto",
        "recall": USUAL_RECALL,
        "budget": 5000,
    },
}
METRIC_HELP = """How the model is scored, on rows that it has not learned from. Higher is better.

- **Accuracy** is the share of rows that it gets right.
- **Balanced accuracy** gives every class an equal say, however rare it is.
- **Macro F1** does too, and also counts the rows that are wrongly given a class.
- **AUC** is how well it ranks the rows of each class above the other rows."""

ensure_routed()
wake_workers()
heading(
    "Compare",
    "A strategy chooses which row to label next. See which needs the fewest labels on a table with known classes.",
)
left, right = st.columns([1, 2], gap="medium")
job = jobs().get("latest")
findings, earlier, reopened = right.container(key="findings"), None, None
if not (job and job.running):
    with findings, reported():
        if earlier := view.choose_earlier(job):
            reopened = view.reopened(str(home.folder()), earlier)
on_show = reopened or (job.study if job else None)
before = on_show or Study([sample_table("Breast cancer")], {"strategies": USUAL, "budget": 100})
last, form = before.first, view.form_key(on_show)

with left, reported():
    kept: dict[str, Any] = {"persist_state": "session"}
    with st.container():
        tables, ran = table_fields(before, form, **kept)
        find = goal_field(tables[0].dataset, ran, form, **kept) if len(tables) == 1 else None
    # Each goal keeps its own strategies, model and budget.
    finding = find is not None
    key, entries = f"{form} find" if finding else form, choices.strategy_names(finding)
    start: dict[str, Any] = {"strategies": last.strategies} | last.flags if finding == last.finding else STARTS[finding]
    chosen = [name for name in start["strategies"] if name in entries]
    choices.mark_groups("Strategies", entries)
    help = "Keep Random in, to see what choosing saves. The Learn page shows how the strategies work."
    names = st.multiselect("Strategies", entries, chosen, title_of, f"{key} names", help, wrap=True, **kept)
    one, other = st.columns([5, 4])
    models, metrics = list(MODEL_TITLES), list(METRIC_TITLES)
    model = one.selectbox("Model", models, models.index(start["model"]), choices.model_title, f"{key} model", **kept)
    if finding:
        metric = "accuracy"
        help = "A strategy has finished once it has found this share of the rows of that class."
        share = round(100 * start["recall"])
        recall = other.number_input("Share to find, %", 1, 100, share, key=f"{form} recall", help=help, **kept) / 100
        help = "A strategy that has not finished after this many rows is stopped."
        budget = one.number_input(
            "Most rows to read", 1, MAX_POOL, start["budget"], 100, key=f"{key} budget", help=help, **kept
        )
    else:
        shown, recall = metrics.index(start["metric"]), None
        metric = other.selectbox(
            "Scored by", metrics, shown, METRIC_TITLES.__getitem__, f"{form} metric", METRIC_HELP, **kept
        )
        budget = one.number_input("Labels per trial", 1, 2000, start["budget"], 10, key=f"{key} budget", **kept)
    trials = other.number_input("Trials", 2, 1000, last.trials, 5, key=f"{form} trials", **kept)
    hint("A trial runs every strategy once, from the same starting rows. More trials give a surer result.")
    embeddings, named = None, False
    with st.container():
        meaning = before.settings.get("embeddings")
        # A comparison takes one embedding model. Pictures gain more from it than text does, so they come first.
        if any(one.dataset.pictures for one in tables):
            chosen_model = meaning if meaning not in MODELS else None
            embeddings = picture_model_fields(f"{form} pictures", bool(chosen_model), chosen_model, **kept)
        if any(one.dataset.texts for one in tables):
            if not embeddings and not (finding and reads_terms(model, tables[0].dataset.columns)):
                meaning = None if meaning in PICTURE_MODELS else meaning
                embeddings = embedding_fields(f"{form} embeddings", bool(meaning), meaning or DEFAULT_MODEL, **kept)
            help = (
                "The model then uses what the names mean as well as the labels. Only the Automatic model can do this."
            )
            named = st.checkbox(
                "Tell the model the classes' names",
                bool(before.settings.get("names")),
                f"{form} named",
                help,
                disabled=model != "auto",
                **kept,
            )
    options = {name: choices.resolve(name)[1] for name in names}
    button = st.container()
    with st.expander("More options"):
        help = "The same seed gives the same result. Change it to get other random starts."
        seed = st.number_input("Random seed", 0, 2**31, last.seed, key=f"{form} seed", help=help, **kept)
        help = "The strategy chooses this many rows at once, and the model learns only when all of them have a label."
        batch = st.number_input(
            "Rows asked at a time", 1, MAX_BATCH, last.batch, key=f"{form} batch", help=help, **kept
        )
        for name in filter(choices.has_options, names):
            hint("", title_of(name))
            chosen_before = dict(last.options.get(name, {})) if finding == last.finding else {}
            options[name] = choices.option_fields(name, chosen_before, f"{key} {name}", finding, **kept)
    busy = job is not None and job.running
    if button.button("Run the comparison", type="primary", width="stretch", disabled=busy or not tables) and tables:
        settings = {"strategies": names, "model": model, "metric": metric, "budget": budget, "trials": trials}
        settings |= {"seed": seed, "options": options, "charts": True, "find": find, "recall": recall}
        settings |= {"embeddings": embeddings, "names": named and model == "auto", "batch": batch}
        with button, reported():
            jobs()["latest"] = ComparisonJob(Study(tables, settings))
            view.show_latest(jobs()["latest"].study)
            st.rerun()

with findings, reported():
    if job and job.running:
        view.running(job)
    elif reopened:
        view.finished(reopened)
    elif earlier:
        placeholder("Choose another saved comparison above, or run a new one.", 420)
    elif job:
        view.finished(job.study, job.error)
    else:
        placeholder(
            "Press “Run the comparison”. A chart here will show how fast the model learns with each strategy.", 420
        )
