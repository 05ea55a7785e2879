"""The charts beside and below the Learn page's animation."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from active_labeller import figures
from active_labeller.figures import chart_text
from active_labeller.lessons import LessonRun, Task, accuracy_on_picked, q_surface, switching
from active_labeller.palette import GREY, strategy_colour
from active_labeller.titles import title_of
from pages.ui.chart import chart
from pages.ui.learn.lessons import STEPS
from pages.ui.text import hint

SURE, CLEAR_GAP = 0.8, 5


def legend(figure: go.Figure) -> None:
    """Takes the place of Plotly's own, which comes to lie over a narrow chart when the window changes its size."""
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
    """A chart that the animation unveils step by step."""
    steps = min(STEPS, len(task.truth) - len(task.start))
    with st.container(key=f"follow-{name.encode().hex()}", gap=None):
        legend(figure)
        chart(figure.update_xaxes(range=[-0.5, steps + 0.5], dtick=10), name, height)


def curves(task: Task, replays: Mapping[str, LessonRun], height: int) -> None:
    hint("Accuracy on test points that nobody labels.", "Learning curves.")
    scores = {name: pd.Series(replay.run.scores, name="value") for name, replay in replays.items()}
    tables = {name: values.rename_axis("labels").reset_index() for name, values in scores.items()}
    follow(figures.learning_curve(tables), "Learning curves", height, task)


def weights(task: Task, replays: Mapping[str, LessonRun], height: int) -> None:
    for name, replay in replays.items():
        if steps := [why | {"labels": step} for step, why in enumerate(replay.run.whys) if "weights" in why]:
            title = f"Expert weights of {title_of(name)}"
            hint(f"A {'higher line' if steps[0].get('signed') else 'thicker band'} has more say.", f"{title}.")
            follow(figures.expert_weights(steps), title, height, task)


def heatmaps(task: Task, replays: Mapping[str, LessonRun], classes: list[str], height: int) -> None:
    """The colours are those of the classes above. A legend of each one's own would wrap over it."""
    hint(figures.STATE_HELP + " Violet means sure." * (len(classes) > 2), "State vectors.")
    for column, (name, replay) in zip(st.columns(len(replays), gap="xxsmall"), replays.items(), strict=True):
        states, title = np.array(replay.run.states), {"text": chart_text(title_of(name), 20), "font_size": 12}
        figure = figures.state_heatmap(range(len(states)), states, dict(enumerate(classes)))
        with column:
            follow(
                figure.update_layout(showlegend=False, title=title | {"x": 0.55, "xanchor": "center"}),
                f"State of {title_of(name)}",
                height,
                task,
            )


def unsure_shares(task: Task, replays: Mapping[str, LessonRun], classes: int, height: int) -> None:
    hint(f"The share of the 30 points that the model is under {SURE:.0%} sure of.", "The pale band.")
    tables = {}
    for name, replay in replays.items():
        states = np.array(replay.run.states)
        unsure = (np.maximum(states, 1 - states) if classes == 2 else states) < SURE
        tables[name] = pd.DataFrame({"labels": range(len(states)), "value": unsure.mean(axis=1)})
    follow(figures.learning_curve(tables), "The pale band", height, task)


def picked_accuracy(task: Task, replays: Mapping[str, LessonRun]) -> None:
    for name, replay in replays.items():
        steps = len(replay.run.scores) - 1
        seeming, real = accuracy_on_picked(task, replay.run.rows[:steps]), replay.run.scores[-1]
        link = "but" if abs(round(100 * seeming) - round(100 * real)) >= CLEAR_GAP else "and"
        hint(f"{seeming:.0%} on the {steps} points it picked, {link} {real:.0%} on test points.", f"{title_of(name)}:")


def q_surfaces(task: Task) -> None:
    for title, step in (("Early", q_surface.EARLY), ("Late", q_surface.LATE)):
        surface = q_surface.q_surface(task, step)
        contour = {"type": "contour", "x": surface.scores, "y": surface.distances, "z": surface.values}
        # Q ranks the points, but it is no true count of the labels to go, so the scale has no numbers.
        ends = {"tickvals": np.quantile([surface.values.min(), surface.values.max()], [0.1, 0.9])}
        contour |= {
            "colorscale": "Cividis",
            "colorbar": {"title": "Q", "thickness": 10, "ticktext": ["low", "high"]} | ends,
            "hoverinfo": "x+y",
            "line": {"width": 0},
        }
        x, y = surface.points.T
        dots = {"x": x, "y": y, "mode": "markers", "hoverinfo": "skip", "showlegend": False}
        dots["marker"] = {"size": 5, "color": "white", "line": {"color": "black", "width": 0.7}}
        ring = dots | {"x": x[[surface.asked]], "y": y[[surface.asked]]}
        ring["marker"] = {"size": 15, "symbol": "circle-open", "color": "#e0303c", "line": {"width": 3}}
        unsure = f"{(surface.sureness < SURE).sum()} of the {len(surface.sureness)} points"
        said = f"After {surface.labels} labels, the model is unsure of {unsure}. The DQN picks the ringed one next."
        hint(said, f"{title}.")
        drawn = figures.figure(
            [contour, dots, ring], "the model's score (50% is unsure)", "distance to the labelled points"
        )
        chart(drawn.update_xaxes(tickformat=".0%").update_layout(margin_t=4), f"Q-values, {title}", 245)


def bandits(seed: int) -> None:
    games = {
        "EXP4 never forgets": switching.switching_game(None, seed),
        "REXP4 restarts": switching.switching_game(switching.RESTART, seed),
    }
    swap, colours = [figures.upright(switching.STEPS / 2, "dash")], (GREY, strategy_colour("deal"))
    charts = {
        "Weight on the second expert": (
            "It is the worse until they swap, at the dashed line, and then the better.",
            lambda game: game.weights[:, 1],
        ),
        "Regret": (
            "Reward lost against always following the best expert. Lower is better.",
            lambda game: game.regret,
        ),
    }
    for title, (help, values) in charts.items():
        lines = [
            {"y": values(game), "name": name, "mode": "lines", "line": {"color": colour, "width": 2.5}}
            for (name, game), colour in zip(games.items(), colours, strict=True)
        ]
        hint(help, f"{title}.")
        legend(drawn := figures.figure(lines, "choices made", shapes=swap, margin_t=6))
        chart(drawn, title, 200)
