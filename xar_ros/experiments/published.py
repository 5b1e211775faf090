"""The figures in Sakai and Nagai's tables, which ours are set beside."""

from dataclasses import dataclass

PAPER_FAMILY = "doorkey"
"""The name of the worlds that they hold for."""
PAPER_TRIALS = 100


@dataclass(frozen=True)
class Published:
    """A method's updates in the paper: their mean and standard deviation, and t if it is given."""

    mean: float
    deviation: float
    t: float | None = None


TABLE_1 = {"cav": (0.35, 0.49, 0.60), "random": (0.06, 0.08, 0.11)}
"""By method, how often the optimal world is first, in the top two and in the top three."""
TABLE_1_MEANS = {"cav": 7.1, "random": 23.1}
"""By method, the optimal world's mean rank."""
TABLE_2 = {
    "cav": Published(5.53, 4.83),
    "and1": Published(20.72, 17.43, 8.07),
    "and2": Published(8.69, 4.71, 4.59),
}
"""Updates with any two worlds."""
TABLE_3 = {
    "cav": Published(3.93, 5.38),
    "cav, lambda 0": Published(5.75, 7.11, 4.59),
    "probability": Published(7.13, 7.79, 4.44),
}
"""Updates with similar worlds."""
TABLE_4 = {
    300: (0.40, 0.62, 0.69),
    250: (0.44, 0.61, 0.64),
    200: (0.42, 0.51, 0.62),
    150: (0.40, 0.51, 0.55),
    100: (0.35, 0.46, 0.54),
    50: (0.09, 0.18, 0.26),
}
"""The shares of Table 1, by how many worlds make the query vector."""
TABLE_5 = {
    "prior 1": {"query + user": Published(5.31, 4.59), "query": Published(6.39, 7.13, 2.34)},
    "prior 2": {"query + user": Published(4.69, 3.34), "query": Published(5.11, 3.46, 1.45)},
}
"""Updates with and without the user vector."""
TABLE_6 = {
    5000: (0.89, 0.67),
    3000: (0.89, 0.73),
    1000: (0.88, 0.68),
    500: (0.84, 0.63),
    300: (0.80, 0.57),
    100: (0.69, 0.54),
    50: (0.60, 0.37),
}
"""By the number of training pairs, how often the first word is true, and the first two."""
