"""Teachers, learners and samplers."""
