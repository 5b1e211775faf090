"""Measurements of the package, run from the root of a checkout.

`python -m benchmarks` prints the table of speeds, from the modules in `speed`. The modules in
`quality` judge results or need outside files, and run one by one. Both use the generated worlds,
oracles and fixtures in `test/`.
"""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

sys.path.append(str(ROOT / "test"))
