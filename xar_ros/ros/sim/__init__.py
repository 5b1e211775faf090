"""The parts that `sim_user` can play, and how it tells their dialogue."""
