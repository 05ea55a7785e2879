"""Tables become CSV, xlsx or Parquet files."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from alcore.errors import InputError


def save(data: bytes, path: str | Path) -> None:
    """Write a file whole or not at all, so that a failure leaves the old one as it was."""
    path = Path(path)
    draft = path.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} could not be written: {error.strerror}. Close it if it is open, or choose another place."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
