"""How good the results are, and what needs outside files: `python -m benchmarks.quality.NAME`."""
