"""`python -m xar_ros` is `xar`."""

import sys

from xar_ros.cli.main import main

sys.exit(main())
