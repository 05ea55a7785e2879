"""Which strategy suits this table? Every one gets the same splits and starting rows."""

from typing import Any

import streamlit as st

from alcore.features.term_features import reads_terms
from alcore.goals.find_rows import USUAL_RECALL
from alcore.models import MODELS
from alcore.simulation.comparison import Comparison, make_comparison
from alcore.simulation.protocols import MAX_POOL
from alcore.strategies.registry import title_of
from pages.ui import choices
from pages.ui.chart import placeholder
from pages.ui.compare import view
from pages.ui.compare.goal import goal_field
from pages.ui.compare.job import ComparisonJob, jobs, wake_workers
from pages.ui.compare.report import METRIC_TITLES
from pages.ui.embedding_fields import embedding_fields
from pages.ui.labelled_tables import sample_dataset, uploaded_dataset
from pages.ui.navigation import ensure_routed
from pages.ui.samples import SAMPLES
from pages.ui.text import heading, hint, reported

OWN_FILE = "A file of mine"
USUAL = ["uncertainty", "dqn", "deal", "random"]
# What the form starts from, by whether a class is to be found.
STARTS: dict[bool, dict[str, Any]] = {
    False: {"strategies": USUAL, "model": "logistic", "metric": "accuracy", "budget": 100},
    True: {
        "strategies": ["likeliest", "uncertainty", "random"],
        "model": "auto",
        "recall": USUAL_RECALL,
        "budget": 5000,
    },
}

ensure_routed()
wake_workers()
heading("Compare", "Which strategy suits this table? The table's own labels answer for you.")
left, right = st.columns([3, 7], gap="large")
job = jobs().get("latest")
# After a reload, the form starts from the run that is on show.
last = job.comparison if job else Comparison(sample_dataset("Breast cancer"), USUAL, budget=100)
last_source = next((title for title in SAMPLES if SAMPLES[title].path.name == last.dataset.origin[0]), OWN_FILE)

with left, reported():
    kept: dict[str, Any] = {"persist_state": "session"}
    sources = [*SAMPLES, OWN_FILE]
    source = st.selectbox("Labelled table", sources, sources.index(last_source), key="compare table", **kept)
    earlier = last.dataset if last_source == OWN_FILE else None
    dataset = uploaded_dataset("compare", earlier) if source == OWN_FILE else sample_dataset(source)
    ran = last.flags.get("find") if source == last_source else SAMPLES[source].find if source in SAMPLES else None
    find = goal_field(dataset, ran, **kept) if dataset else None
    # Each goal keeps its own strategies, model and budget.
    finding = find is not None
    key, entries = "compare find" if finding else "compare", choices.strategy_names(finding)
    start: dict[str, Any] = {"strategies": last.strategies} | last.flags if finding == last.finding else STARTS[finding]
    chosen = [name for name in start["strategies"] if name in entries]
    choices.mark_groups("Strategies", entries)
    names = st.multiselect("Strategies", entries, chosen, title_of, f"{key} names", wrap=True, **kept)
    one, other = st.columns(2)
    models, metrics = list(MODELS), list(METRIC_TITLES)
    model = one.selectbox("Model", models, models.index(start["model"]), choices.model_title, f"{key} model", **kept)
    if finding:
        metric = "accuracy"
        recall = (
            other.number_input("Share to find, %", 1, 100, round(100 * start["recall"]), key="recall", **kept) / 100
        )
        budget = one.number_input("Most rows to read", 1, MAX_POOL, start["budget"], 100, key=f"{key} budget", **kept)
    else:
        shown, recall = metrics.index(start["metric"]), None
        metric = other.selectbox("Metric", metrics, shown, METRIC_TITLES.__getitem__, "metric", **kept)
        budget = one.number_input("Labels a trial", 1, 2000, start["budget"], 10, key=f"{key} budget", **kept)
    trials = other.number_input("Trials", 2, 1000, last.trials, 5, key="compare trials", **kept)
    embeddings, named = None, False
    if dataset and dataset.texts:
        if not (finding and reads_terms(model, dataset.columns)):
            embeddings = embedding_fields("compare embeddings", bool(last.embeddings), last.embeddings, **kept)
        help = "Only the Automatic model can start from what the classes are called."
        named = st.checkbox(
            "Tell the model the classes' names", last.names, "compare named", help, disabled=model != "auto", **kept
        )
    options = {name: choices.resolve(name)[1] for name in names}
    button = st.container()
    with st.expander("Options and seed"):
        seed = st.number_input("Random seed", 0, 2**31, last.seed, key="compare seed", **kept)
        for name in filter(choices.has_options, names):
            hint("", title_of(name))
            before = dict(last.options.get(name, {})) if finding == last.finding else {}
            options[name] = choices.option_fields(name, before, f"{key} {name}", finding, **kept)
    busy = job is not None and job.running
    if button.button("Run the comparison", type="primary", width="stretch", disabled=busy or not dataset) and dataset:
        text: dict[str, Any] = {"embeddings": embeddings, "names": named and model == "auto"}
        comparison = make_comparison(
            dataset,
            names,
            model,
            metric,
            budget,
            trials,
            seed,
            options=options,
            charts=True,
            find=find,
            recall=recall,
            **text,
        )
        jobs()["latest"] = ComparisonJob(comparison)
        st.rerun()

with right, st.container(key="findings"):
    if job is None:
        placeholder("Run a comparison to see each strategy's learning curve, and a verdict in plain words.", 420)
    elif job.running:
        view.running(job)
    else:
        view.finished(job)
