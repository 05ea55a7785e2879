"""The charts beside and below the Learn page's animation."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from active_labeller import figures
from active_labeller.figures import chart_text
from active_labeller.lessons import LessonRun, Task, accuracy_on_picked, q_surface, switching
from active_labeller.palette import GREY, PALE, strategy_colour
from active_labeller.titles import title_of
from active_labeller.wording import counted
from pages.ui.chart import chart
from pages.ui.learn.lessons import STEPS
from pages.ui.text import hint, plain

SURE, CLEAR_GAP = 0.8, 5


def legend(figure: go.Figure) -> None:
    """Draws the legend in HTML instead, because Plotly's own covers a narrow chart after the window is resized."""
    if figure.layout.showlegend is False:
        return
    # The names have been escaped for Plotly already.
    chips = (
        f'<span><i style="background:{trace.line.color or trace.fillcolor}"></i>{trace.name}</span>'
        for trace in figure.data
        if trace.name and trace.showlegend is not False
    )
    st.html(f'<div class="al-counts al-legend">{"".join(chips)}</div>')
    figure.update_layout(showlegend=False)


def follow(figure: go.Figure, name: str, height: int, task: Task) -> None:
    """Draws a chart that follows the animation: style.css fades the steps that it has not reached."""
    steps = min(STEPS, len(task.truth) - len(task.start))
    with st.container(key=f"follow-{name.encode().hex()}", gap=None):
        legend(figure)
        chart(figure.update_xaxes(range=[-0.5, steps + 0.5], dtick=10), name, height)


def _steps_shown(replays: Mapping[str, LessonRun]) -> int:
    """In the race, the rivals' charts stop where the student has got to."""
    return min(len(replay.run.scores) for replay in replays.values())


def curves(task: Task, replays: Mapping[str, LessonRun], height: int) -> None:
    hint("The share of hidden test points that the model gets right.", "Learning curves.")
    shown = _steps_shown(replays)
    scores = {name: pd.Series(replay.run.scores[:shown], name="value") for name, replay in replays.items()}
    tables = {name: values.rename_axis("labels").reset_index() for name, values in scores.items()}
    drawn = figures.learning_curve(tables)
    if pd.concat(scores).nunique() == 1:
        drawn.update_yaxes(range=[0, 1.02])  # Around a lone value, Plotly would go far past 100%.
    follow(drawn, "Learning curves", height, task)


def weights(task: Task, replays: Mapping[str, LessonRun], height: int) -> None:
    for name, replay in replays.items():
        if steps := [why | {"labels": step} for step, why in enumerate(replay.run.whys) if "weights" in why]:
            title = f"Expert weights of {title_of(name)}"
            mark = "higher line" if steps[0].get("signed") else "thicker band"
            said = f"It takes advice from other strategies, its experts. One with a {mark} has more say."
            said += " Squares show whose point was picked." * ("expert" in steps[0])
            said += " Dotted lines mark restarts." * any(step.get("restarted") for step in steps)
            hint(said, f"{title}.")
            follow(figures.expert_weights(steps), title, height, task)


def heatmaps(task: Task, replays: Mapping[str, LessonRun], classes: list[str], height: int) -> None:
    """They have no legends, which would wrap over them. Their colours are those of the animation's classes."""
    sure = "violet" if len(classes) > 2 else "a class's colour"
    said = f"How sure the model is of 30 sample points after each label. Pale means unsure, and {sure} means sure."
    hint(said, "State vectors (lesson 3).")
    for column, (name, replay) in zip(st.columns(len(replays), gap="xxsmall"), replays.items(), strict=True):
        states = np.array(replay.run.states[: _steps_shown(replays)])
        title = {"text": chart_text(title_of(name), 20), "font_size": 12}
        figure = figures.state_heatmap(range(len(states)), states, dict(enumerate(classes)))
        with column:
            follow(
                figure.update_layout(showlegend=False, title=title | {"x": 0.55, "xanchor": "center"}),
                f"State of {title_of(name)}",
                height,
                task,
            )


def unsure_shares(task: Task, replays: Mapping[str, LessonRun], classes: int, height: int) -> None:
    hint(
        f"The share of the 30 sample points that the model is less than {SURE:.0%} sure of.", "Width of the pale band."
    )
    tables = {}
    for name, replay in replays.items():
        states = np.array(replay.run.states)
        unsure = (np.maximum(states, 1 - states) if classes == 2 else states) < SURE
        tables[name] = pd.DataFrame({"labels": range(len(states)), "value": unsure.mean(axis=1)})
    follow(figures.learning_curve(tables), "Width of the pale band", height, task)


def picked_accuracy(task: Task, replays: Mapping[str, LessonRun]) -> None:
    for name, replay in replays.items():
        steps = len(replay.run.scores) - 1
        seeming, real = accuracy_on_picked(task, replay.run.rows[:steps]), replay.run.scores[-1]
        link = "but" if abs(round(100 * seeming) - round(100 * real)) >= CLEAR_GAP else "and"
        seems = f"After all {steps} labels, the model gets {seeming:.0%} of the labelled points right"
        st.markdown(f"**{plain(title_of(name))}.** {seems}, {link} {real:.0%} of the test points.")


def q_surfaces(task: Task, classes: list[str]) -> None:
    said = "One is early and one is late, and they do not follow the animation."
    hint(f"{said} Each dot is an unlabelled point, and the ringed one is picked.", "Maps of the Q-value.")
    for title, step in (("Early", q_surface.EARLY), ("Late", q_surface.LATE)):
        surface = q_surface.q_surface(task, step)
        contour = {"type": "contour", "x": surface.scores, "y": surface.distances, "z": surface.values}
        # Q-values rank the points, but do not reliably count the labels to go, so the scale has no numbers.
        ends = {"tickvals": np.quantile([surface.values.min(), surface.values.max()], [0.1, 0.9])}
        contour |= {
            "colorscale": [[0, PALE], [0.6, "#cfc5f3"], [1, "#6a4fd0"]],
            "colorbar": {
                "title": {"text": "Q-value", "font": {"size": 11}},
                "thickness": 10,
                "ticktext": ["low", "high"],
            }
            | ends,
            "hoverinfo": "skip",
            "line": {"width": 0},
        }
        x, y = surface.points.T
        dots = {"x": x, "y": y, "mode": "markers", "hoverinfo": "skip", "showlegend": False}
        dots["marker"] = {"size": 5, "color": "white", "line": {"color": "black", "width": 0.7}}
        ring = dots | {"x": x[[surface.asked]], "y": y[[surface.asked]]}
        ring["marker"] = {"size": 15, "symbol": "circle-open", "color": "#e0303c", "line": {"width": 3}}
        hint("", f"After {counted(surface.labels, 'label')}")
        across = f"probability of {chart_text(classes[task.truth.min()], 16)} (50% is unsure)"
        drawn = figures.figure([contour, dots, ring], across, "distance from labelled points")
        near, far = np.quantile(surface.distances[[0, -1]], [0.1, 0.9])
        drawn.update_yaxes(range=surface.distances[[0, -1]], tickvals=[near, far], ticktext=["near", "far"])
        drawn.update_xaxes(range=[0, 1], tickformat=".0%").update_layout(margin_t=4)
        chart(drawn, f"Q-values, {title}", 215)


def bandits(seed: int) -> None:
    games = {
        "Without restarts": switching.switching_game(None, seed),
        "With restarts": switching.switching_game(switching.RESTART, seed),
    }
    swap, colours = [figures.upright(switching.STEPS / 2, "dash")], (GREY, strategy_colour("deal"))
    charts = {
        "Weight on expert B": (
            "In this made-up game, expert A gives the winning advice until the dashed line, and B after it.",
            lambda game: game.weights[:, 1],
        ),
        "Wins missed through bad advice": (
            "How many more wins the better expert's advice would have brought. Lower is better.",
            lambda game: game.regret,
        ),
    }
    for title, (help, values) in charts.items():
        lines = [
            {"y": values(game), "name": name, "mode": "lines", "line": {"color": colour, "width": 2.5}}
            for (name, game), colour in zip(games.items(), colours, strict=True)
        ]
        hint(help, f"{title}.")
        share = {"yaxis_tickformat": ".0%"} if title.startswith("Weight") else {}
        legend(drawn := figures.figure(lines, "choices made", shapes=swap, margin_t=6, **share))
        chart(drawn, title, 200)
