"""Files that unpack to far more than they seem to hold are read, or refused by a limit, in little memory."""

import gzip
import io
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from active_labeller.features.encoder import Encoder
from active_labeller.features.guessing import Column
from active_labeller.tables import delimited, limits
from alcore import InputError, read_table

MEASURE = """
import sys, pyarrow
from alcore import InputError, read_table
try:
    print(read_table(sys.argv[1]).frame.shape)
except InputError as error:
    print(error)
print(pyarrow.default_memory_pool().max_memory())
"""


def read_apart(data, tmp_path):
    """The shape or the refusal, and the most megabytes that Arrow held, in a fresh process."""
    (tmp_path / "table").write_bytes(data)
    done = subprocess.run([sys.executable, "-c", MEASURE, tmp_path / "table"], check=True, stdout=subprocess.PIPE)
    outcome, peak = done.stdout.decode().splitlines()
    return outcome, int(peak) / 1e6


def repeated(count, text="x" * 2**20):
    return pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), [text])


def parquet(values, **options):
    file = io.BytesIO()
    pq.write_table(pa.table({"a": values}), file, store_schema=False, write_statistics=False, **options)
    return file.getvalue()


def delta_encoded():
    values = pa.chunked_array([["x" * 2**19] * 20] * 52)
    return parquet(values, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY")


PACKED = {
    "many lists": lambda: parquet(pa.ListArray.from_arrays(range(0, 1001, 2), repeated(1000))),
    "one list": lambda: parquet(pa.ListArray.from_arrays([0, 1000], repeated(1000))),
    "records": lambda: parquet(pa.StructArray.from_arrays([repeated(1000)], ["b"])),
    "maps": lambda: parquet(pa.MapArray.from_arrays(range(1001), ["key"] * 1000, repeated(1000))),
    "delta": delta_encoded,
}


@pytest.mark.parametrize("way", PACKED)
def test_repeated_text_is_refused_before_it_is_unpacked(way, tmp_path):
    outcome, peak = read_apart(PACKED[way](), tmp_path)
    assert "limit of 500 MB" in outcome
    assert peak < 100


@pytest.mark.parametrize("row", ["7,a", '7,"a,\n,b"'])
def test_trailing_commas_take_no_memory(row, tmp_path):
    data = "".join(line + "," * 16_382 + "\r\n" for line in ["id,text", *[row] * 2000]).encode()
    outcome, peak = read_apart(data, tmp_path)
    assert outcome == "(2000, 2)"
    assert peak < 30


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("cell", ["plain", '"a,,,\r\n,,,\n\n,b,"', '"""a"","'])
def test_padding_changes_no_cell(separator, cell):
    def table(padding):
        lines = ["Stock,,", "id,text,spare", f"1,{cell},", ",,", "2,, ", f"3,,{cell}", "Source: us,,"]
        return read_table("".join(f"{line}{padding}\n" for line in lines).replace(",", separator).encode())

    padded, plain = table("," * 40), table(",")
    pd.testing.assert_frame_equal(padded.frame, plain.frame)
    assert (padded.frame.shape, padded.notes) == ((3, 3), plain.notes)


def test_a_wide_table_of_digits_takes_little_memory(tmp_path):
    names = ",".join(f"c{number}" for number in range(100))
    outcome, peak = read_apart(f"{names}\n".encode() + (b"1," * 99 + b"2\n") * 100_000, tmp_path)
    assert outcome == "(100000, 100)"
    assert peak < 100  # with offsets for each column, the frame alone takes 90


def test_fitting_copies_one_column_at_a_time(monkeypatch):
    frame = read_table(pd.DataFrame(np.arange(60_000 * 20).reshape(-1, 20) % 7)).frame
    before, held, take = pa.total_allocated_bytes(), [], pd.arrays.ArrowStringArray.take

    def watched(*args, **options):
        held.append(pa.total_allocated_bytes() - before)
        return take(*args, **options)

    monkeypatch.setattr(pd.arrays.ArrowStringArray, "take", watched)
    Encoder(frame, dict.fromkeys(frame, Column("number")))
    assert max(held) < frame.memory_usage().sum() / 5


def test_an_endless_json_line_is_refused_unparsed():
    data = gzip.compress(b'{"a": 1}\n{"a": [') + gzip.compress(b"1," * 10**6) * 30 + gzip.compress(b"1]}")
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="Line 2 is over the limit of 50,000,000 characters"):
            read_table(data)
        assert tracemalloc.get_traced_memory()[1] < 250e6
    finally:
        tracemalloc.stop()


def test_a_long_document_fits_a_json_line():
    assert len(read_table(b'{"a": "' + b"word " * 4_000_000 + b'"}').frame["a"][0]) == 20_000_000


@pytest.mark.parametrize(("head", "row"), [(b"a,b\n", b"1,2\n"), (b"a,b\n", b'1,"2"\n'), (b"", b'{"a": 1}\n')])
def test_blank_lines_are_not_rows(head, row, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 2000)
    assert len(read_table(head + (row + b"\n\n") * 2000).frame) == 2000
    with pytest.raises(InputError, match="2,000 rows"):
        read_table(head + (row + b"\n\n") * 2001)
    monkeypatch.setattr(limits, "MAX_LINES", 5000)
    with pytest.raises(InputError, match="5,000 lines"):
        read_table(head + row + b"\n" * 5000)


def test_running_out_of_memory_is_explained(monkeypatch):
    def exhausted(*_):
        raise pa.ArrowMemoryError

    data, frame = parquet([1, 2]), pd.DataFrame({"a": ["1", "2"]})
    encoder = Encoder(frame, {"a": Column("number")})
    monkeypatch.setattr(pq.ParquetFile, "iter_batches", exhausted)
    monkeypatch.setattr(delimited, "lay_out", exhausted)
    for source in (data, b"a\n1\n"):
        with pytest.raises(InputError, match="not enough memory for this table"):
            read_table(source)
    monkeypatch.setattr(np, "zeros", exhausted)
    with pytest.raises(InputError, match="not enough memory for 1 features of 2 rows"):
        encoder.transform(frame)


def test_a_long_document_fits_a_csv_row():
    assert len(read_table(b"a,b\n1," + b"word " * 2_000_000 + b"\n2,x\n").frame["b"][0]) == 10_000_000


CAPPED = """
import resource
from alcore import InputError, read_table
data = b",".join(b"c%d" % n for n in range(500)) + b"\\n" + (b"1," * 499 + b"2\\n") * 20_000
read_table(data[:9000])
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
for room in (40, 400):
    resource.setrlimit(resource.RLIMIT_AS, (used + room * 2**20, used + 2**30))
    try:
        print(read_table(data).frame.shape)
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems do not hold a process to a memory cap.")
def test_under_a_memory_cap_a_wide_table_is_read_or_refused():
    tight, roomy = subprocess.run(
        [sys.executable, "-c", CAPPED], check=True, stdout=subprocess.PIPE
    ).stdout.splitlines()
    assert b"not enough memory" in tight
    assert roomy == b"(20000, 500)"


def test_columns_of_digits_share_their_offsets():
    frame = read_table(b"first,second\n" + b"1,2\n" * 9).frame
    assert len({pa.array(frame[name]).buffers()[1].address for name in frame}) == 1
