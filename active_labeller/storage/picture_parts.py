"""A table's pictures as a part of the project file: Parquet, with a checksum and a reduced copy in each cell."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from active_labeller.features.pictures import Picture

_CELL = pa.struct({"checksum": pa.string(), "content": pa.binary()})
# Written and read so many rows at a time, which bounds the copies in memory.
_ROWS = 500


def pictures_beside(cells: str) -> str:
    """The name of the part that goes with this part of cells."""
    return cells.replace("cells", "pictures", 1)


def source_beside(cells: str) -> str:
    return cells.replace("cells", "source", 1)


def pack_pictures(pictures: pd.DataFrame) -> bytes:
    schema, file = pa.schema(dict.fromkeys(pictures, _CELL)), io.BytesIO()
    with pq.ParquetWriter(file, schema, compression="none", use_dictionary=False, write_statistics=False) as writer:
        for top in range(0, len(pictures), _ROWS):
            some = pictures.iloc[top : top + _ROWS]
            writer.write_table(
                pa.table({name: [(one.checksum, one.content) for one in some[name]] for name in some}, schema)
            )
    return file.getvalue()


def unpack_pictures(part: bytes) -> pd.DataFrame:
    file = pq.ParquetFile(pa.BufferReader(part))
    columns: dict[str, list[Picture]] = {name: [] for name in file.schema_arrow.names}
    for batch in file.iter_batches(_ROWS):
        for name, pictures in columns.items():
            pictures += [Picture(**cell) for cell in batch[name].to_pylist()]
    return pd.DataFrame(columns, dtype=object)
