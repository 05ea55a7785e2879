"""Kinds of column, and what their cells mean."""

import numpy as np
import pandas as pd
import pytest

from active_labeller.features.guessing import Column, guess_columns, parse_dates, parse_numbers


def full_width(text):
    return "".join(chr(ord(letter) + 0xFEE0) for letter in text)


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


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024/02/03 8:05:09 PM GMT+2", "2024-02-03T20:05:09"),
        ("2024-02-03 08:05:09 +0530", "2024-02-03T08:05:09"),
        ("2024-02-03 08:05 CEST", "2024-02-03T08:05"),
        ("2024-02-03T08:05+01:00[Europe/Paris]", "2024-02-03T08:05"),
        ("Sat, 03 Feb 2024 08:05:09 -0800 (PST)", "2024-02-03T08:05:09"),
        ("Sat Feb 03 08:05:09 +0000 2024", "2024-02-03T08:05:09"),
        ("03/Feb/2024:08:05:09 -0700", "2024-02-03T08:05:09"),
        ("February 3rd, 2024 at 8:05 p.m.", "2024-02-03T20:05"),
        ("03FEB24", "2024-02-03"),
        ("20240203", "2024-02-03"),
        ("20240203T080509Z", "2024-02-03T08:05:09"),
        ("2024.02.03.", "2024-02-03"),
        ("3. 2. 2024", "2024-02-03"),
        ("2024年2月3日 8:05", "2024-02-03T08:05"),
        (full_width("2024/02/03"), "2024-02-03"),
        ("2024-02", "2024-02-01"),
        ("Feb 2024", "2024-02-01"),
        ("9999-12-31", "9999-12-31"),
        *[(cell, "NaT") for cell in ["", "May", "now", "1.2.3", "2024.5", "1,2,24", "20241301", "02/13/2024", "25:10"]],
    ],
)
def test_dates_as_programs_and_people_write_them(cell, moment):
    assert str(parse_dates(pd.Series([cell]), Column("date", day_first=True))[0]) == str(np.datetime64(moment, "s"))


def test_eight_digits_are_dates_unless_they_are_identifiers():
    days = [f"202305{day:02}" for day in range(1, 29)]
    assert guess(days).note == "20230501 looks like a date, and was read as 1 May 2023."
    assert {guess(days, name).kind for name in ("Posted", "date_id")} == {"date"}
    assert "date" not in {guess(days, name).kind for name in ("customer_id", "Invoice No.", "orderNumber")}
    assert guess([str(20230001 + 7 * n) for n in range(200)]).kind == "number"


def test_currencies_are_amounts_but_codes_are_not():
    cells = ["CNY 123.18", "-CNY 5", "(7.50 CNY)", "CNY -1,200.00"]
    assert guess(cells) == Column("number")
    assert parse_numbers(pd.Series(cells), Column("number")).tolist() == [123.18, -5, -7.5, -1200]
    assert "mixes currencies" in guess(["USD 5", "500円"]).note
    assert "number" not in {guess([f"{code}{n}" for n in (12, 34)]).kind for code in ("SKU ", "CAD00", "1€")}


def test_full_width_digits_are_digits_but_powers_are_not():
    cells = pd.Series([full_width("21"), full_width("-1,234.5"), full_width("50%"), "10²"])
    np.testing.assert_array_equal(parse_numbers(cells, Column("number")), [21, -1234.5, 0.5, np.nan])
    assert guess([full_width("00292"), "10001"] * 3).kind == "category"
