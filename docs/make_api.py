"""Write the API reference, `api.md` beside this file, from the docstrings. Run it by `make docs`.

The source is read and never imported, so this needs neither ROS nor a build.
"""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import griffe

PAGE = Path(__file__).with_name("api.md")

SECTIONS = {
    "Dialogues": [
        "xar_ros.Atlas",
        "xar_ros.Dialogue",
        "xar_ros.dialogue.Plan",
        "xar_ros.policies.Way",
        "xar_ros.policies.prospect.Prospect",
        "xar_ros.explanation.Explanation",
        "xar_ros.explanation.rounds.Round",
        "xar_ros.SimulatedUser",
        "xar_ros.dialogue.memories.KeptMemory",
        "xar_ros.XarError",
        "xar_ros.resources.resource_path",
    ],
    "Plug-ins and experiments": [
        "xar_ros.Estimator",
        "xar_ros.estimation.Setting",
        "xar_ros.estimation.Answer",
        "xar_ros.Person",
        "xar_ros.worlds.Family",
        "xar_ros.worlds.Space",
        "xar_ros.experiments.reproduce",
        "xar_ros.worlds.blocks.pair_env.BlocksPairEnv",
        "xar_ros.worlds.blocks.personality.Personality",
        "xar_ros.worlds.blocks.optimum.optimal_values",
        "xar_ros.policies.dqn.Dqn",
    ],
    "Maps": [
        "xar_ros.worlds.building.annotation.annotate",
        "xar_ros.worlds.building.occupancy.OccupancyMap",
        "xar_ros.worlds.lanes.Lanes",
        "xar_ros.worlds.lanes.LaneGraph",
        "xar_ros.worlds.lanes.Vertex",
        "xar_ros.worlds.lanes.Lane",
    ],
    "Robots": [
        "xar_ros.nodes.client.Client",
        "xar_ros.nodes.robot.RobotNode",
        "xar_ros.observation.Bag",
        "xar_ros.observation.Event",
        "xar_ros.observation.why_not",
        "xar_ros.observation.conversation.Conversation",
    ],
}
"""The classes and functions of each section, by the names under which users import them."""

MEMBERS = {
    "Atlas": "learn from_env cached save load plan worlds vectors learn_vectors graph "
    "with_embedding family policy planner hash",
    "Dialogue": "share adopt follow query query_via query_route accept observe tell hear ask undo "
    "set_world set_goal close estimate explain preview fact said what_if plan_round memory resume "
    "atlas robot start goal plan robot_plan answers answer_count updates objecting probabilistic "
    "settled finished",
    "Client": "plan query query_via query_route ask tell what_if plan_round observe accept undo "
    "next_check finish explain reset_dialogue set_world set_goal execute turn learn wait call send "
    "cancel result close",
    "Round": "explain why_before",
    "BlocksPairEnv": "",
    "Dqn": "",
    "Plan": "steps cost length path",
    "Estimator": "baseline term fold scores choose probabilistic",
    "Setting": "robot_world",
    "Answer": "support granted overlooked applies",
    "Family": "costs differing",
    "Space": "find",
    "OccupancyMap": "read",
    "Lanes": "read",
    "LaneGraph": "",
    "Bag": "replay",
    "Conversation": "ask",
}
"""What users need of these classes. Of any other class, each documented public member is shown."""

MADE_FOR_YOU = {"Atlas", "Round"}
"""The classes whose constructors users do not call."""

_INDENTED = re.compile(r"(?<=\n\n)    .*(\n+    .*)*")
_OPENING = """# API reference

`make docs` writes this page from the docstrings. States and worlds are mappings of names to values.
Bad input raises `XarError`, and changes nothing."""


def reference() -> str:
    """Return the whole page as Markdown."""
    package = griffe.load("xar_ros", search_paths=[PAGE.parents[1]], allow_inspection=False)
    contents, parts = [], []
    for title, paths in SECTIONS.items():
        names = [path.rpartition(".")[2] for path in paths]
        contents.append(f"- {title}: " + ", ".join(f"[`{n}`](#{n.lower()})" for n in names))
        parts.append(f"## {title}")
        for path in paths:
            parts += _entry(path, package[path.removeprefix("xar_ros.")])
    return "\n\n".join([_OPENING, "\n".join(contents), *parts]) + "\n"


def _entry(path: str, thing: griffe.Object) -> Iterator[str]:
    """Yield the paragraphs on a function, or on a class and its own public members."""
    module, _, name = path.rpartition(".")
    yield f"### `{name}`"
    called = thing.all_members.get("__init__") if thing.is_class else thing
    written_out = called is not None and called.lineno  # a dataclass's __init__ has no line
    shown = written_out and name not in MADE_FOR_YOU
    yield f"`{module}.{name}{_parameters(called) if shown else ''}`"
    yield from _paragraphs(thing)
    for member in _members(thing) if thing.is_class else ():
        parameters = _parameters(member) if member.is_function else ""
        yield f"#### `{name}.{member.name}{parameters}`"
        yield from _paragraphs(member)


def _members(owner: griffe.Class) -> list[griffe.Object]:
    """Return the methods, properties and attributes of a class that the reference shows."""
    if owner.name in MEMBERS:
        members = [owner[name] for name in MEMBERS[owner.name].split()]
    else:
        members = list(owner.members.values())
    return [member for member in members if member.docstring and not member.name.startswith("_")]


def _parameters(function: griffe.Function) -> str:
    """Return a function's parameters with their defaults, in brackets."""
    kinds, words = griffe.ParameterKind, []
    for each in function.parameters:
        if each.kind is kinds.keyword_only and not any(word[0] == "*" for word in words):
            words.append("*")
        if stars := {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(each.kind):
            words.append(stars + each.name)
        elif each.name not in ("self", "cls"):
            default = "" if each.default is None else f"={_spelt_out(each.default, function)}"
            words.append(each.name + default)
    return f"({', '.join(words)})"


def _paragraphs(thing: griffe.Object) -> Iterator[str]:
    """Yield the sections of a docstring in Google's style as Markdown."""
    options = {"returns_multiple_items": False, "returns_named_value": False, "warnings": False}
    for section in thing.docstring.parse("google", **options):
        match section.kind.value:
            case "text":
                yield _INDENTED.sub(lambda code: _fenced(code[0]), section.value)
            case "admonition" if section.value.kind == "example":
                yield _fenced(section.value.description)
            case "parameters" | "attributes" as kind:
                if thing.is_class:
                    yield f"**{kind.capitalize()}:**"
                yield "\n".join(
                    f"- `{item.name}`{_default(thing, item.name)}: "
                    + textwrap.indent(item.description, "  ").lstrip()
                    for item in section.value
                )
            case "returns" | "yields" as kind:
                yield f"**{kind.capitalize()}:** {section.value[0].description}"
            case "raises":
                for item in section.value:
                    yield f"**Raises `{item.annotation}`:** {item.description}"
            case kind:
                raise ValueError(f"{thing.path}: the reference cannot show a section of {kind}")


def _fenced(example: str) -> str:
    """Return a docstring's example as a block of Python."""
    return f"```python\n{textwrap.dedent(example).strip()}\n```"


def _default(owner: griffe.Object, name: str) -> str:
    """Return a class attribute's default in brackets if it is a decimal number, and else ""."""
    member = owner.members.get(name)
    value = member.value if member and "class-attribute" in member.labels else None
    if isinstance(value, griffe.ExprCall):  # as in Field(default=0.5)
        given = {getattr(word, "name", None): word for word in value.arguments}
        value = getattr(given.get("default"), "value", None)
    value = _spelt_out(value, owner)
    return f" ({value})" if re.fullmatch(r"\d+\.\d+", value) else ""


def _spelt_out(value: griffe.Expr | str | None, user: griffe.Object) -> str:
    """Return a default as its source has it, but a constant of the package as its value."""
    is_name = isinstance(value, griffe.ExprName | griffe.ExprAttribute)
    if is_name and value.canonical_path.startswith("xar_ros."):
        constant = getattr(user.modules_collection[value.canonical_path], "value", None)
        return constant if isinstance(constant, str) else str(value)
    return str(value)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
