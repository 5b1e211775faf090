"""Build an atlas: the graphs, vectors and policy of a family of worlds."""

import argparse
from pathlib import Path

from xar_ros.progress import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "world", help="doorkey, doorkey-N, blocks, a building .yaml, a .csv or module:function"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--policy", default="planner", help="planner (default), ppo or dqn")
    parser.add_argument(
        "--embedding", default="graph2vec", help="graph2vec (default), spectral or module:function"
    )
    parser.add_argument("--seed", type=int, default=0)


def run(args: argparse.Namespace) -> None:
    from xar_ros.atlas import Atlas
    from xar_ros.policies.quality import quality

    if args.output.exists() and not args.output.is_dir():
        raise NotADirectoryError(f"{args.output} is a file; an atlas needs a folder")
    with progress_bar() as progress:
        atlas = Atlas.learn(args.world, args.policy, args.embedding, args.seed, progress)
        if atlas.model.world_count:
            atlas.learn_vectors(progress)
    atlas.save(args.output)
    model, recipe = atlas.model, atlas.recipe
    print(f"{model.name}: {atlas.extent}, {len(model.states)} states")
    if atlas.is_learned:
        solved, excess = quality(atlas.policy)
        reach = "can reach" if atlas.family.is_random else "reaches"
        above = "" if atlas.family.is_sampled else f", {excess:.1%} above the least cost"
        print(f"{recipe['policy']} {reach} the goal from {solved:.1%} of starts{above}")
    if "policy_coverage" in recipe and model.needs_exploring:
        print(f"{recipe['policy']} tried {recipe['policy_coverage']:.1%} of the transitions")
    if "explored" in recipe:
        from xar_ros.atlas.environment import summary

        print(summary(recipe["explored"]))
    else:
        print(f"{recipe['coverage']:.1%} of the transitions are known")
    print(f"saved atlas {atlas.hash} in {args.output}")
