"""Computes a project's embeddings while the person is already labelling."""

import logging
import threading
from contextlib import suppress

from active_labeller.errors import Cancelled, within_memory
from active_labeller.learning.data import ProjectData
from active_labeller.project.journal import Journal
from active_labeller.storage.state import Embedded
from alcore.errors import InputError


class EmbeddingJob:
    def __init__(self, journal: Journal) -> None:
        self.done, self.doing, self.error = 0.0, "Getting the embedding model ready", ""
        self._journal, self._cancelled, self.on_quick_model = journal, False, False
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
                while (data := self._journal.data).wants_embeddings and data.best_embeddings != Embedded.YES:
                    if data.has_quick_model and not data.embed_from_cache():
                        self._quick_first(data)
                    data.embed(self._report)
                self._report(1.0, self.doing)
                self._journal.take_up_embeddings()
        except InputError as error:
            self.error = str(error)
        except Cancelled:
            self.error = "The embedding model was stopped before it had read every row."
        except Exception as error:
            logging.getLogger("alcore").exception("The embeddings failed")
            self.error = f"The embedding model could not read the rows ({type(error).__name__}: {error})."
        finally:
            del self._journal

    def _quick_first(self, data: ProjectData) -> None:
        with suppress(InputError):  # The other model may be on this computer, and if not it will say so.
            data.embed(self._report, Embedded.QUICK)
            self._journal.take_up_embeddings()
            self.on_quick_model = True

    def _report(self, done: float, doing: str) -> None:
        if self._cancelled:
            raise Cancelled
        self.done, self.doing = done, doing
