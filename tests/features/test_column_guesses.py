"""Kinds of column, and what their cells mean."""

import numpy as np
import pandas as pd
import pytest

from alcore.features.columns import Column, guess_columns, parse_dates, parse_numbers


def guess(cells: list[str], name: str = "x") -> Column:
    return guess_columns(pd.DataFrame({name: cells}))[name]


@pytest.mark.parametrize(
    ("kind", "name", "cells"),
    [
        ("number", "rooms", ["1", "2", "1", "2"]),
        ("number", "age", ["05", "31", "05", "08"]),
        ("number", "paid", [str(n * n) for n in range(100, 200)]),
        ("number", "year", [str(n) for n in range(1990, 2020)]),
        ("number", "rare", ["0"] * 30_000 + ["1"]),
        ("number", "sparse", [""] * 30_000 + ["1.5", "2"]),
        ("ignored", "n", [str(n) for n in range(1, 30)]),
        ("ignored", "customerId", ["17", "4", "99"]),
        ("ignored", "ticket", [f"T-{n * 7}" for n in range(30)]),
        ("ignored", "same", ["a", "a"]),
        ("ignored", "empty", ["", ""]),
        ("category", "zip", ["00292", "10001"] * 3),
        ("category", "flag", ["x", "", ""]),
        ("category", "weight", ["5 kg", "300 g"] * 3),
        ("category", "shop", [f"s{n % 10_000}" for n in range(30_000)]),
        ("text", "message", ["see you at home", "win a prize now"]),
        ("text", "message", ["今天天气很好啊", "我们明天见面吧"]),
        ("date", "day", ["2024-01-31", "NA", "2023-05-01"]),
    ],
)
def test_kinds(kind: str, name: str, cells: list[str]) -> None:
    assert guess(cells, name).kind == kind


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.5", "?", "inf", "null", " 2e3 "], [1.5, np.nan, np.nan, np.nan, 2000]),
        (["1,234.5", "$7", "(3.50)", "−2", "12%"], [1234.5, 7, -3.5, -2, 0.12]),
        (["1.234,5", "1\u00a0234,5 €", "1,563"], [1234.5, 1234.5, 1.563]),
        (["1'234", "12,34,567"], [1234, 1234567]),
        (["40.6 mm", "3mm"], [40.6, 3]),
    ],
)
def test_numbers(cells: list[str], numbers: list[float]) -> None:
    assert guess(cells).kind == "number"
    np.testing.assert_array_equal(parse_numbers(pd.Series(cells), guess(cells)), numbers)


def test_an_ambiguous_number_follows_the_other_columns_and_says_so() -> None:
    assert guess(["1,563", "2,100"]).note == "1,563 is ambiguous, and was read as 1563."
    column = guess_columns(pd.DataFrame({"a": ["1,563", "2,100"], "b": ["0,5", "1"]}))["a"]
    assert column == Column("number", ",", note="1,563 is ambiguous, and was read as 1.563.")


def test_the_order_of_day_and_month() -> None:
    assert guess(["01/02/2024", "13/02/2024"]).day_first
    assert not guess(["01/02/2024", "02/13/2024"]).day_first
    assert guess(["01/02/2024", "03/04/2024"]).note == "01/02/2024 is ambiguous, and was read as 2 January 2024."


def test_dates() -> None:
    dates = {
        "2024-02-29T23:10:05.5+02:00": "2024-02-29T23:10:05",
        "3.4.99 12:05 AM": "1999-04-03T00:05:00",
        "Tue, 5 March 2024": "2024-03-05T00:00:00",
        "Sept 1st, 2020": "2020-09-01T00:00:00",
        "2:30 pm": "1970-01-01T14:30:00",
        "2023-02-29": "NaT",
    }
    parsed = parse_dates(pd.Series(list(dates)), Column("date", day_first=True))
    assert parsed.astype(str).tolist() == list(dates.values())
