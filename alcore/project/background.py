"""Computes a project's sentence embeddings while the person is already labelling."""

import threading

from alcore.errors import InputError, within_memory
from alcore.project.journal import Journal


class _Cancelled(BaseException):
    """No Exception, so that no library on the way takes it for a failure of its own."""


class EmbeddingJob:
    def __init__(self, journal: Journal) -> None:
        self.done, self.doing, self.error = 0.0, "Loading the sentence-embedding model", ""
        self._journal, self._cancelled = journal, False
        self._thread = threading.Thread(target=self._work, name="alcore-embeddings", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def wait(self) -> None:
        self._thread.join()

    def cancel(self) -> None:
        self._cancelled = True

    def _work(self) -> None:
        try:
            with within_memory():
                self._journal.data.embed(self._report)
                self._report(1.0, self.doing)
                self._journal.take_up_embeddings()
        except InputError as error:
            self.error = str(error)
        except _Cancelled:
            pass
        finally:
            del self._journal

    def _report(self, done: float, doing: str) -> None:
        if self._cancelled:
            raise _Cancelled
        self.done, self.doing = done, doing
