"""The Train page: trains a policy of the user's own, as in the DQN paper."""

from typing import Any

import streamlit as st

from active_labeller import InputError
from active_labeller.comparisons import Dataset
from active_labeller.features import picture_columns
from active_labeller.needs_torch import NO_TORCH, has_torch
from active_labeller.storage import home
from active_labeller.titles import MODEL_TITLES
from active_labeller.wording import listed
from pages.ui import choices
from pages.ui.chart import placeholder
from pages.ui.labelled_tables import class_column, sample_table
from pages.ui.navigation import ensure_routed
from pages.ui.samples import SAMPLES
from pages.ui.text import heading, hint, reported
from pages.ui.train import view
from pages.ui.train.job import TrainingJob, jobs
from pages.ui.uploads import read_upload

PRESETS = {"quick": "Quick: about a minute", "full": "Full: about five minutes"}
USUAL = ["SMS messages", "Penguins", "Breast cancer", "Two moons"]

ensure_routed()
heading(
    "Train", "Make a strategy of your own, called a policy: a small neural network that learns which rows to ask about."
)
if not has_torch():
    st.warning(NO_TORCH)
    view.saved_policies()
    st.stop()
left, right = st.columns([3, 7], gap="large")
job = jobs().get("latest")

with left, reported():
    # After a reload, the form starts from the latest run.
    kept: dict[str, Any] = {"persist_state": "session"}
    offered = [title for title in SAMPLES if title != "Digits"]
    samples, model, preset = (job.samples, job.model, job.preset) if job else (USUAL, "logistic", "quick")
    hint("Choose at least two tables whose classes are known. It practises on some, and is tested on the rest.")
    samples = st.multiselect("Sample tables", offered, samples, key="train samples", wrap=True, **kept)
    tables = []
    for place, upload in enumerate(st.file_uploader("Labelled tables of your own", accept_multiple_files=True)):
        hint("", upload.name)
        if table := read_upload(upload, f"train {place}"):
            tables.append((table, class_column(table, f"train {place}")))
    model = st.selectbox(
        "Model that it practises with",
        list(MODEL_TITLES),
        list(MODEL_TITLES).index(model),
        choices.model_title,
        "train model",
        **kept,
    )
    preset = st.radio(
        "Length of training", list(PRESETS), list(PRESETS).index(preset), PRESETS.__getitem__, "train preset", **kept
    )
    if model not in ("logistic", "linear-svm"):
        hint("This model learns more slowly, so training will take several times as long.")
    name = st.text_input(
        "Name of the policy", job.name if job and job.running else home.free_name("My policy", home.POLICY)
    ).strip()
    if st.button("Start training", type="primary", width="stretch", disabled=job is not None and job.running):
        if not name:
            raise InputError("Type a name for the policy.")
        home.path_of(name, home.POLICY)  # Refuses a name that no file can have.
        datasets = [
            *(sample_table(title).dataset for title in samples),
            *(Dataset.from_table(*pair) for pair in tables),
        ]
        if any(picture_columns(dataset.columns) for dataset in datasets):
            raise InputError(
                "A policy cannot be trained on pictures here, so remove that table. A policy that is trained on "
                "other tables can still be used on pictures."
            )
        if len(datasets) < 2:
            raise InputError("Choose at least two tables: one to practise on, and one to test the policy on.")
        jobs()["latest"] = TrainingJob(name, datasets, model, preset, samples)
        st.rerun()

with right:
    if job:
        setup = f"Tables: {listed(job.tables, 8)}. Model: {choices.model_title(job.model)}. {PRESETS[job.preset]}."
        heading(f"Training “{job.name}”" if job.running else job.name, setup, "h3")
    if job is None:
        placeholder(
            "You do not need this to label a table. It is for finding out whether a strategy that is trained on "
            "tables like yours can beat the built-in Random and Uncertainty. Press “Start training” to try.",
            260,
        )
    elif job.running:
        view.running(job)
    else:
        view.finished(job)
    view.saved_policies()
