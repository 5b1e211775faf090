"""Studies with participants: their design, their progress and the page that runs them."""
