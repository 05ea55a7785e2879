"""How the figures and charts on Progress are worked out, for those who ask."""

import streamlit as st

from active_labeller.reports import Report, captions

TITLE = "How is this worked out?"
CURVE = (
    "Each point is the share of all rows that had the right class when you had given that many labels. Your own "
    "labels count as right. The model's guesses for the other rows are graded on rows that were drawn at random and "
    "kept from the model. Each new one of those grades the earlier models too, so the whole curve can move. The band "
    "is a 95% interval. An upright dashed line marks a change, such as a new strategy or model. A curve that starts "
    "at 0 labels began with guesses from the classes' names or from an imported column."
)
STATE = (
    "The model is asked about the same 30 sample rows after each label. Each column of the chart holds those 30 "
    "scores, sorted. With two classes, a score is the chance of the first class; otherwise it is the chance that the "
    f"model gives its own guess. A guess with a chance of {captions.SURE:.0%} or more counts as sure, which does not "
    "mean that it is right. The chart follows Figure 1 of Konyushkova, Sznitman and Fua (2018)."
)
WEIGHTS = (
    "An ensemble, such as DEAL (Pang, Dong, Wu and Hospedales, 2018), is a strategy made of simpler ones, called "
    "experts. After each answer, the experts that favoured a useful row gain weight. DEAL resets the weights from "
    "time to time, because the best expert changes as the model learns."
)


def chart_methods(report: Report) -> None:
    if report.goal.strategy:
        with st.popover("How are these charts worked out?", type="tertiary"):
            if not report.goal.tally:
                st.markdown(f"**Learning curve.** {CURVE}")
            st.markdown(f"**State vector.** {STATE}\n\n**Expert weights.** {WEIGHTS}")
