"""Survey tools write more than one header row."""

import re
from itertools import zip_longest

import pandas as pd

_QUALTRICS = {("StartDate", "Start Date"), ("ResponseId", "Response ID"), ("V1", "ResponseID")}
_SURVEYMONKEY = {"Response", "Open-Ended Response"}


def survey_header(rows: list[list[str]]) -> tuple[list[str], int] | None:
    """From a table's first three rows: a survey's column names, and how many more rows its header takes."""
    if len(rows) < 2 or "label_source" in rows[0]:  # our own export keeps whatever rows its project had
        return None
    names, second = rows[:2]
    for count, row in enumerate(rows[1:], 1):
        if row[0].replace("'", '"').startswith('{"ImportId":'):
            return names, count
    if _QUALTRICS.intersection(zip(names, second, strict=False)):
        return names, 1
    respondents = names[0].lower().replace(" ", "").replace("_", "") == "respondentid"
    numbered = bool(re.fullmatch(r"\d{10,12}", rows[-1][0])) and not any(map(str.isdigit, second))
    # One sign alone also fits a first answer whose id is blank.
    respondents = respondents + numbered + ("" in names or not _SURVEYMONKEY.isdisjoint(second)) > 1
    if second[0] or not names[0] or not (respondents or "Open-Ended Response" in second):
        return None
    # A question stands above the first of its columns, and each choice below.
    pairs = list(zip_longest(names, second, fillvalue=""))
    questions = pd.Series([name or None for name, _ in pairs]).ffill()
    return [
        name if not choice or choice in _SURVEYMONKEY else f"{question} - {choice}"
        for question, (name, choice) in zip(questions, pairs, strict=True)
    ], 1
