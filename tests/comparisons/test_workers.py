import threading
import time
from concurrent.futures import wait

from active_labeller.comparisons import workers


def test_killing_workers_with_jobs_waiting_ends_every_job_cleanly(monkeypatch, tmp_path):
    def work(started):
        started.touch()
        time.sleep(60)

    errors = []
    monkeypatch.setattr(threading, "excepthook", lambda raised: errors.append(raised.exc_value))
    monkeypatch.setattr(workers, "worker_count", lambda: 1)
    pool, before = workers.Workers(), set(threading.enumerate())
    futures = [pool._submit(work, tmp_path / "started") for _ in range(20)]
    [manager] = [one for one in set(threading.enumerate()) - before if one.name == "ExecutorManagerThread"]
    # A job that has started leaves room in loky's queue for one of those that wait.
    while not (tmp_path / "started").exists() and not futures[0].done():
        time.sleep(0.05)
    pool.kill()
    manager.join(30)
    assert not errors and not manager.is_alive()
    assert not wait(futures, 0).not_done
