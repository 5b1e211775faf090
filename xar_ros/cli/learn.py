"""Learn a world ahead of time, and save the result: an atlas, which the other commands can load.

An atlas holds the worlds that a person may believe in, the robot's policy, and a vector for each
world. A map with the planner needs no learning, so the other commands take its file as it is.
"""

import argparse
from pathlib import Path

from xar_ros.cli import _options
from xar_ros.errors import XarError
from xar_ros.progress import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("world", help=_options.SOURCES)
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder for the atlas")
    add("--policy", default="planner", help=f"the robot's policy: {_options.POLICIES}")
    add(
        "--embedding", default="graph2vec", help=f"how worlds become vectors: {_options.EMBEDDINGS}"
    )
    _options.add_seed(parser, "the training and the vectors")


def run(args: argparse.Namespace) -> None:
    from xar_ros.atlas import Atlas
    from xar_ros.policies.quality import quality

    if args.output.exists() and not args.output.is_dir():
        raise XarError(f"{args.output} is a file; an atlas needs a folder")
    with progress_bar() as progress:
        atlas = Atlas.learn(args.world, args.policy, args.embedding, args.seed, progress)
        if atlas.model.world_count:
            atlas.learn_vectors(progress)
    atlas.save(args.output)
    model, recipe = atlas.model, atlas.recipe
    print(f"{model.name}: {atlas.model.extent}, {len(model.states)} states")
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
