"""Which strategy suits this table? Every one gets the same splits and starting rows."""

from typing import Any

import streamlit as st

from alcore.models import MODELS
from alcore.simulation.comparison import Comparison
from pages.ui import choices, comparison_view
from pages.ui.chart import placeholder
from pages.ui.comparison_job import ComparisonJob, jobs, wake_workers
from pages.ui.comparison_report import METRIC_TITLES
from pages.ui.labelled_tables import sample_dataset, uploaded_dataset
from pages.ui.navigation import ensure_routed
from pages.ui.samples import SAMPLES
from pages.ui.text import heading, hint, reported

OWN_FILE = "A file of mine"

ensure_routed()
wake_workers()
heading("Compare", "Which strategy suits this table? The table's own labels answer for you.")
left, right = st.columns([3, 7], gap="large")
job = jobs().get("latest")

with left, reported():
    kept: dict[str, Any] = {"persist_state": "session"}
    source = st.selectbox("Labelled table", [*SAMPLES, OWN_FILE], 2, key="compare table", **kept)
    dataset = uploaded_dataset("compare") if source == OWN_FILE else sample_dataset(source)
    usual = ["uncertainty", "dqn", "deal", "random"]
    names = st.multiselect(
        "Strategies",
        choices.strategy_names(),
        usual,
        choices.strategy_title,
        "compare strategies",
        wrap=True,
        **kept,
    )
    one, other = st.columns(2)
    model = one.selectbox("Model", list(MODELS), 1, choices.model_title, "compare model", **kept)
    metric = other.selectbox("Metric", list(METRIC_TITLES), 0, METRIC_TITLES.__getitem__, "compare metric", **kept)
    budget = one.number_input("Labels a trial", 1, 2000, 100, 10, key="compare budget", **kept)
    trials = other.number_input("Trials", 2, 1000, 20, 5, key="compare trials", **kept)
    options = {name: choices.resolve(name)[1] for name in names}
    with st.expander("Options and seed"):
        seed = st.number_input("Random seed", 0, 2**31, 0, key="compare seed", **kept)
        for name in filter(choices.has_options, names):
            hint("", choices.strategy_title(name))
            options[name] = choices.option_fields(name, {}, f"compare {name}", **kept)
    busy = job is not None and job.running
    if st.button("Run the comparison", type="primary", width="stretch", disabled=busy or not dataset) and dataset:
        comparison = Comparison(dataset, names, model, metric, budget, trials, seed, options=options, charts=True)
        jobs()["latest"] = ComparisonJob(comparison)
        st.rerun()

with right:
    if job is None:
        placeholder("Run a comparison to see each strategy's learning curve, and a verdict in plain words.", 420)
    elif job.running:
        comparison_view.running(job)
    else:
        comparison_view.finished(job)
