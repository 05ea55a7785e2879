"""A project's table and labels as a learner, and the question that it asks."""
