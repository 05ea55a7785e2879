"""Second opinions: samples for colleagues, their answers, and how well all agree."""
