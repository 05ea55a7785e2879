"""Simulated runs, which are answered from known labels, and the statistics that compare them."""
