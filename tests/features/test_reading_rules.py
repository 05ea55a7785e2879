"""Text without spaces, long texts, dates that lie ahead, hashes and near copies."""

import hashlib
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from active_labeller.features.encoder import Encoder
from active_labeller.features.guessing import Column
from active_labeller.learning.data import ProjectData
from active_labeller.learning.duplicates import Duplicates
from active_labeller.project.project import report_of
from active_labeller.storage.settings import Settings
from alcore import read_table

CHINESE = "扣费 退款 商店 晚上 大家 城市 电话 房间 今天 快递 再次 订单 早上 服务"
JAPANESE = "請求 返金 お店 今夜 みんな 都市 電話 部屋 今日 配達 ホテル 注文 あした サービス"
THAI = "หักเงิน คืนสินค้า ร้าน กลางคืน ทุกคน เมือง โทรศัพท์ ห้อง วันนี้ พัสดุ อีกครั้ง คำสั่งซื้อ ตอนเช้า บริการ"


def as_an_older_file_has_it(project, tmp_path):
    data = report_of(project).data
    saved = json.loads(data.settings.to_json())
    del saved["edition"]
    return ProjectData(data.frame, Settings.from_json(json.dumps(saved).encode()), tmp_path)


@pytest.mark.parametrize("words", [CHINESE, JAPANESE, THAI], ids=["Chinese", "Japanese", "Thai"])
def test_text_without_spaces_is_learned_from_a_few_labels(words, faults, new_project):
    frame = read_table(faults / "no_spaces.csv").frame
    said = dict(zip(CHINESE.split(), words.split(), strict=True))
    texts = frame["text"].str.replace("..", lambda word: said[word[0]], regex=True)
    labels = frame["truth"].where(frame.index < 30, "")
    project = new_project(pd.DataFrame({"text": texts, "y": labels}), label_column="y")
    assert (project.to_frame()["prediction"] == frame["truth"]).mean() > 0.9


def test_an_older_project_keeps_its_features(faults, new_project, tmp_path):
    project = new_project(read_table(faults / "no_spaces.csv").frame[["text"]])
    old, new = as_an_older_file_has_it(project, tmp_path).encoder, report_of(project).data.encoder
    for encoder, letters in ((old, 12), (new, 2)):
        assert max(len(word) for word, _ in encoder.words("text", np.ones(len(encoder.sources)))) == letters


def test_near_copies_are_asked_last_except_in_an_older_project(faults, new_project, answer, tmp_path):
    project = new_project(read_table(faults / "near_copies.csv"), classes=["a", "b"])
    assert sorted(row % 20 for row in answer(project, ["a", "b"] * 20, 20)) == list(range(20))
    assert len(set(as_an_older_file_has_it(project, tmp_path).duplicates.groups)) == 35


def test_what_may_change_the_meaning_makes_no_copy():
    frame = pd.DataFrame({"x": ["It works.", "it  WORKS", "It works?", "dose 1.5", "dose 15", "aB", "Ab"]})
    assert Duplicates.of(frame, {"x": Column("text")}).groups.tolist() == [0, 0, 1, 2, 3, 4, 5]


def test_the_unread_ends_of_long_texts_are_named(new_project):
    table = read_table(pd.DataFrame({"text": ["word " * 1001, "word " * 1000, "a few words more"]}))
    assert '"text" has 1 text of more than 5,000 characters' in table.warnings[0]
    with pytest.warns(UserWarning, match="1 text of more than 5,000"):
        new_project(table)
    assert replace(table, frame=table.frame[1:]).warnings == []


def features_of_days(start, days, *later):
    own = pd.DataFrame({"day": pd.date_range(start, periods=days).strftime("%Y-%m-%d")})
    return Encoder(own, {"day": Column("date")}).transform(pd.DataFrame({"day": later}))


def test_a_date_beyond_the_table_differs_from_its_edge_only_by_the_weekday():
    # All but the last are Tuesdays.
    last, later, first, earlier, wednesday = features_of_days(
        "2026-03-03", 29, "2026-03-31", "2026-09-01", "2026-03-03", "2025-12-02", "2026-09-02"
    )
    assert (later.tolist(), earlier.tolist()) == (last.tolist(), first.tolist())
    assert (wednesday != later).sum() == 2


def test_seasons_that_the_table_has_seen_still_count_next_year():
    winter, summer = features_of_days("2024-01-01", 730, "2026-01-06", "2026-07-07")
    assert winter[0] == summer[0] and np.abs(winter - summer).max() > 1.5


def test_hashes_and_ids_are_no_features():
    numbers = [*range(40), *range(10)]
    digests = [hashlib.md5(bytes([number])).hexdigest() for number in numbers]
    frame = pd.DataFrame(
        {
            "_input_hash": [int(one[:8], 16) - 2**31 for one in digests],
            "key": digests,
            "task.id": [f"task-{one[:5]}" for one in digests],
            "has_hash": ["yes", "no"] * 25,
        }
    )
    assert list(read_table(frame).kinds.values()) == ["ignored", "ignored", "ignored", "category"]
