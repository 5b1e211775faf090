"""Nguyen, Hieida and Nagai's two phases of the block task, as tables and figures."""
