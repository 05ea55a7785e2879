"""Small examples that the Learn page animates. The real learner computes all of them."""
