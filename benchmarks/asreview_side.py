"""One search by ASReview's default model, for `benchmarks.finding`. It runs in ASReview's own environment.

The times are of the model alone: its features, and fitting and ranking. Nothing is saved.
"""

import json
import sys
import time

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle, __version__
from asreview.models.models import get_ai_config


def main() -> None:
    job = json.load(sys.stdin)
    frame, wanted, read = pd.DataFrame(job["texts"]), np.array(job["wanted"], int), job["start"]
    np.random.seed(job["seed"])
    cycle = ActiveLearningCycle.from_meta(get_ai_config()["value"])
    began = time.process_time()
    features = cycle.transform(frame)
    made, given = time.process_time(), len(read)
    while wanted[read].sum() < job["needed"]:
        cycle.fit(features[read], wanted[read])
        unread = np.setdiff1d(np.arange(len(wanted)), read)
        read.append(int(unread[cycle.rank(features[unread])[0]]))
    step = (time.process_time() - made) / (len(read) - given)
    print(json.dumps({"read": len(read), "features": made - began, "step": step, "version": __version__}))


if __name__ == "__main__":
    main()
