"""Parquet files and DataFrames: numbers, indexes and damage."""

import io
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from alcore import read_table

ROOT = Path(__file__).parents[2]


def both_ways(frame):
    """The columns, having checked that the frame's Parquet file gives the same."""
    direct = read_table(frame).frame
    pd.testing.assert_frame_equal(read_table(frame.to_parquet()).frame, direct)
    return list(direct.to_dict("list").items())


@pytest.mark.parametrize(
    ("values", "dtype", "texts"),
    [
        ([447700900123.0, None, -1e10, 2.0**53], "float64", ["447700900123", "", "-10000000000", "9007199254740992"]),
        ([12345678901.25, 1e300, 1.5e-9, np.inf], "float64", ["12345678901.25", "1e+300", "1.5e-9", "inf"]),
        ([0.1, 4.477e11, 3], "float32", ["0.1", "447700000000", "3"]),
        ([0.1, None], "float16", ["0.1", ""]),
        ([447700900123.0, None], "Float64", ["447700900123", ""]),
        ([447700900123.0, None], "double[pyarrow]", ["447700900123", ""]),
        ([2**62 + 1, None], "Int64", ["4611686018427387905", ""]),
        ([2**62 + 1, None], pd.CategoricalDtype([2**62 + 1]), ["4611686018427387905", ""]),
        (np.float32([0.1, 2]), "category", ["0.1", "2"]),
        ([np.float32(0.1), np.float32(2)], object, ["0.1", "2"]),
        ([np.True_, None], object, ["true", ""]),
        ([Decimal("0E-8"), Decimal("1.10000000")], object, ["0.00000000", "1.10000000"]),
    ],
)
def test_numbers_are_written_as_a_person_would(values, dtype, texts):
    assert both_ways(pd.DataFrame({"x": pd.Series(values, dtype=dtype)})) == [("x", texts)]


def test_joined_and_sparse_frames():
    part = pd.DataFrame({"id": pd.Series([447700900123.0], dtype="double[pyarrow]"), "n": pd.arrays.SparseArray([0])})
    assert read_table(pd.concat([part, part])).frame.to_numpy().tolist() == [["447700900123", "0"]] * 2


PEOPLE = pd.DataFrame({"id": [1, 2, 3], "town": ["Ayr", "Ely", "Rye"]})
IDS, TOWNS = ["1", "2", "3"], ["Ayr", "Ely", "Rye"]


@pytest.mark.parametrize(
    ("frame", "columns"),
    [
        (PEOPLE.iloc[[2, 0, 1]], [("id", ["3", "1", "2"]), ("town", ["Rye", "Ayr", "Ely"])]),
        (PEOPLE.set_index("town"), [("town", TOWNS), ("id", IDS)]),
        (PEOPLE[["town"]].set_index(pd.RangeIndex(1, 4, name="id")), [("id", IDS), ("town", TOWNS)]),
        (PEOPLE.set_index("town", drop=False), [("town", TOWNS), ("id", IDS), ("town_2", TOWNS)]),
        (PEOPLE.assign(n=IDS).set_index(["town", "id"]), [("town", TOWNS), ("id", IDS), ("n", IDS)]),
    ],
    ids=["shuffled", "named", "named range", "also a column", "two levels"],
)
def test_only_a_named_index_is_data(frame, columns):
    assert both_ways(frame) == columns


def test_an_unnamed_index_of_words_is_not_lost_silently():
    frame = PEOPLE.set_index("town").rename_axis(None)
    assert read_table(frame.to_parquet()).frame.to_dict("list") == {"index": TOWNS, "id": IDS}
    assert read_table(frame).notes == ["The index has no name, and was left out. Name it to keep it."]


@pytest.mark.parametrize("encoding", ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY", "PLAIN"])
def test_text_in_every_encoding(encoding):
    texts, file = [f"message {number}" * 9 for number in range(9000)], io.BytesIO()
    table = pa.table({"text": texts, "tags": [[text] for text in texts]})
    pq.write_table(table, file, use_dictionary=False, column_encoding=encoding)
    expected = {"text": texts, "tags": [f'["{text}"]' for text in texts]}
    assert read_table(file.getvalue()).frame.to_dict("list") == expected


@pytest.mark.parametrize("options", [{"row_group_size": 700}, {"dictionary_pagesize_limit": 500}])
def test_lists_of_words_across_row_groups_and_dictionaries(options):
    words, file = [f"tag {number}" for number in range(3000)], io.BytesIO()
    pq.write_table(pa.table({"tags": [[word, "x"] for word in words]}), file, **options)
    assert read_table(file.getvalue()).frame["tags"].tolist() == [f'["{word}", "x"]' for word in words]


DAMAGE = """
import io, random, sys
import pandas as pd, pytest
from alcore import InputError, read_table

with pytest.raises(InputError, match="Parquet file is damaged"):
    read_table("tests/fixtures/faults/damaged_footer.parquet")
frame = pd.DataFrame({"text": ["a", None, "b"], "n": [1.5, 2, 3], "tags": [["x"], [], ["y", "z"]]}, [5, 1, 2])
whole, rng, refused = frame.to_parquet(), random.Random(0), 0
for _ in range(1500):
    data = bytearray(whole)
    data[rng.randrange(5, whole.index(b"pandas"))] = rng.choice([0, 2, 255, rng.randrange(256)])
    try:
        assert len(read_table(bytes(data)).frame) == 3
    except InputError:
        refused += 1
assert refused > 300
"""


def test_damage_never_takes_the_process_down():
    subprocess.run([sys.executable, "-c", DAMAGE], cwd=ROOT, check=True)
