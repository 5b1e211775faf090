"""Studies with participants: the design, the records, the pages, the pilot and the report."""
