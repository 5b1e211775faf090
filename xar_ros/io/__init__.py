"""Reading and writing files: bytes, YAML and CSV."""
