"""Learners answered from known labels, and the statistics that compare them."""
