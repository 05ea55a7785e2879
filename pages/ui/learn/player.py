"""The Learn page's animation. Every step is sent at once, so that playing needs no round trip."""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

from active_labeller.lessons import GRID, LessonRun, Task, bounds, replay_strategy
from active_labeller.palette import class_colour, strategy_colour
from active_labeller.titles import title_of
from alcore.strategies.registry import make_strategy
from pages.ui import choices
from pages.ui.component import mount
from pages.ui.learn.lessons import STEPS

YOU = "You"
LABELLED = 255


def fingerprint(task: Task, model: str) -> str:
    return f"{zlib.crc32(task.pool.features.tobytes() + task.truth.tobytes())}-{task.pool.seed}-{model}"


def strategy_replay(task: Task, model: str, entry: str, options: Mapping[str, Any]) -> LessonRun:
    name, own = choices.resolve(entry)
    return _replay(task, fingerprint(task, model), json.dumps([name, {**own, **options}]))


@st.cache_resource(max_entries=40, show_spinner="Running the strategies")
def _replay(_task: Task, fingerprint: str, strategy: str) -> LessonRun:
    return replay_strategy(_task, make_strategy(*json.loads(strategy)), STEPS)


def picks(task: Task, key: str) -> list[int]:
    """The points that the student has clicked.

    They are stored as "example.row.row" for the address, so picks from another example can be ignored.
    """
    example, *rows = st.session_state.get("learn picks", "").split(".")
    clicked = [int(row) for row in rows if row.isdecimal()] if example == _short(key) else []
    return [row for row in dict.fromkeys(clicked) if row < len(task.truth) and row not in task.start][:STEPS]


def _short(key: str) -> str:
    return f"{zlib.crc32(key.encode()):x}"


def player(task: Task, replays: Mapping[str, LessonRun], classes: list[str], key: str, low: bool) -> None:
    """Draws the animation. With `low` it is shorter, and starts at the last step, to show off the charts below it."""

    def keep_picks() -> None:
        st.session_state["learn picks"] = ".".join([_short(key), *map(str, st.session_state[key]["picks"]["rows"])])

    corner, far = bounds(task)
    data = {
        "example": key + "".join(replays),
        "race": YOU in replays,
        "steps": min(STEPS, len(task.truth) - len(task.start)),
        "low": low,
        "names": classes,
        "grid": GRID,
        "points": ((task.pool.features - corner) / (far - corner)).round(4).tolist(),
        "classes": task.truth.tolist(),
        "start": task.start.tolist(),
        "colours": [class_colour(label) for label in range(task.truth.max() + 1)],
        "panels": [_panel(name, replay, strategy_colour(name, replays)) for name, replay in replays.items()],
    }
    mount("learn/player", key=key, data=data, on_picks_change=keep_picks)


def _panel(name: str, replay: LessonRun, colour: str) -> dict[str, Any]:
    def packed(values: Any) -> str:
        return base64.b64encode(np.asarray(values).astype(np.uint8).tobytes()).decode()

    return {
        "title": title_of(name),
        "colour": colour,
        "rows": replay.run.rows,
        "accuracy": replay.run.scores,
        "proposers": [title_of(why.get("expert", "")) for why in replay.run.whys],
        "regions": [packed(regions) for regions in replay.regions],
        "leads": [packed(1 + 254 * leads) for leads in replay.leads],
        "wishes": {
            title_of(expert): {step: packed(np.nan_to_num(254 * wish, nan=LABELLED)) for step, wish in steps.items()}
            for expert, steps in replay.wishes.items()
        },
    }
