"""Computes a project's sentence embeddings while the person is already labelling."""

import logging
import threading

from active_labeller.errors import Cancelled, within_memory
from active_labeller.project.journal import Journal
from alcore.errors import InputError


class EmbeddingJob:
    def __init__(self, journal: Journal) -> None:
        self.done, self.doing, self.error = 0.0, "Preparing the sentence embeddings", ""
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
                # Rows may be added meanwhile, and then there is another table to embed.
                while (data := self._journal.data).wants_embeddings and not data.has_embeddings:
                    data.embed(self._report)
                self._report(1.0, self.doing)
                self._journal.take_up_embeddings()
        except InputError as error:
            self.error = str(error)
        except Cancelled:
            self.error = "The embeddings were stopped."
        except Exception as error:
            logging.getLogger("alcore").exception("The embeddings failed")
            self.error = f"The sentence embeddings failed ({type(error).__name__}: {error})."
        finally:
            del self._journal

    def _report(self, done: float, doing: str) -> None:
        if self._cancelled:
            raise Cancelled
        self.done, self.doing = done, doing
