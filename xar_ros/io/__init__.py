"""Reading and writing files: bytes, text, JSON, YAML and CSV."""
