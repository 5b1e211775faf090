"""The rows of `make bench`. Each module has a function `rows`, which yields `Row`s."""
