"""Train PPO on some families, and judge its routes from every start against the planner's."""

import argparse
import os
import tempfile

from tabulate import tabulate

from xar_ros import Atlas
from xar_ros.policies.quality import quality


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", default=["doorkey"])
    parser.add_argument("--seed", type=int, default=0)
    args, rows = parser.parse_args(), []
    for source in args.worlds:
        with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:  # no checkpoint yet
            atlas = Atlas.learn(source, "ppo", seed=args.seed)
        tried = f"{atlas.recipe['policy_coverage']:.1%}" if atlas.model.needs_exploring else ""
        rows.append([atlas.model.name, *(f"{share:.2%}" for share in quality(atlas.policy)), tried])
    print(tabulate(rows, ["PPO on", "Solved", "Excess", "Tried"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
