"""Comparing two ways by length, risk and reward, and saying how sure the samples make that."""

import math
from fractions import Fraction

from xar_ros.explanation.explanation import Explanation
from xar_ros.explanation.phrases import gap, verdict
from xar_ros.policies import Way
from xar_ros.policies.prospect import SURE, Prospect
from xar_ros.worlds.wording import Wording, capitalised

_NUMBERS = ("", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PLAIN_FRACTIONS = [Fraction(k, n) for n in (2, 3, 4, 5) for k in range(1, n)]
_CLOSE = 0.045
"""How far off a plain fraction, such as one in three, may be."""
_VAGUE = 0.2
"""An interval for a risk that is wider than this is spoken of."""
_RARE = 0.001
"""A smaller difference in risk is not."""


def how_often(chance: float) -> str:
    """Word a chance above 0, as in "about one time in three"."""
    if chance > 0.95:
        return "every time" if chance == 1 else "nearly every time"
    plain = min(_PLAIN_FRACTIONS, key=lambda fraction: abs(fraction - chance))
    if chance < 0.2:
        plain = Fraction(1, round(float(f"{1 / chance:.2g}")))
    elif abs(plain - chance) > _CLOSE:
        plain = Fraction(round(chance * 10), 10)
    times, among = (_NUMBERS[n] if n <= 10 else f"{n:,}" for n in plain.as_integer_ratio())
    return f"about {times} time{'' if plain.numerator == 1 else 's'} in {among}"


def step_beside_plan(wording: Wording, action: int, way: Way, plan: Way) -> Explanation:
    """Answer "why not do this here?", given the way that begins so and the robot's own from there.

    The way must have a prospect.
    """
    assert way.prospect is not None
    step, extra = f"{capitalised(wording.step(action))} there", gap(way.cost, plan.cost)
    doubt = _doubt(way.prospect)
    if not way.exists or plan.prospect is None:
        outcome = wording.failure() if not way.exists else f"get to {wording.destination()}"
        text = f"After {wording.step(action)} there, I would {outcome}.{doubt}"
        return verdict(text, extra or math.inf, extra)
    clear = abs(way.prospect.value - plan.prospect.value) > SURE * way.prospect.error_beside(
        plan.prospect
    )
    differences = _differences(wording, way, plan, "my plan", "on my plan")
    if extra == 0 or not (clear or (doubt and differences)):
        hedge = "As far as I can tell, " * (extra != 0 and way.prospect.is_random)
        text = capitalised(f"{hedge}{wording.step(action)} there would be just as good as my plan.")
        return verdict(text + doubt, 0.0, extra)
    slightly = f"would be slightly {'worse' if extra > 0 else 'better'} than my plan"
    text = f"{step} {differences or slightly}.{doubt}"
    if not clear:
        return verdict(f"{text} I cannot be sure which way is better.", max(extra, 0.0), extra)
    return verdict(text, extra, extra)


def changed_route(wording: Wording, way: Way, plan: Way) -> str:
    """Say how the robot's way in another world differs from its plan, to follow "If ..., "."""
    differences = _differences(wording, way, plan, "it is now", "now")
    return f"my route {differences or 'would be about as good as it is now'}"


def _differences(wording: Wording, way: Way, plan: Way, than: str, there: str) -> str:
    """Return a clause such as "would be 3 steps shorter than my plan, but I would ...", or none."""
    new, old = way.prospect, plan.prospect
    assert new is not None
    assert old is not None
    by_chance = new.is_random or old.is_random
    longer, gain = gap(way.length, plan.length), gap(new.extra_reward, old.extra_reward)
    if by_chance:
        longer = _roughly(longer, 1.0 if wording.cost(1).endswith("step") else plan.length / 100)
        gain = _roughly(gain, abs(old.extra_reward) / 100)
    average = " on average" * by_chance
    others: dict[str, bool] = {}
    """Each further clause, and whether it speaks for the way."""
    if abs(new.risk - old.risk) >= _RARE:
        others[_risk(wording, new.risk, old.risk, there)] = new.risk < old.risk
    if gain:
        amount = f"{abs(gain):g} {'more' if gain > 0 else 'less'}"
        others[f"I would earn {amount} in reward{average}"] = gain > 0
    if not (longer or others):
        return ""
    text, last, turns = f"would be {'about ' * by_chance}as long as {than}", None, ["but", "though"]
    if longer:
        text = f"would be {wording.cost(abs(longer))} {'longer' if longer > 0 else 'shorter'}"
        text, last = f"{text} than {than}{average}", longer < 0
    sides, better = {last, *others.values()}, way.cost < plan.cost
    agreeing = [clause for clause, good in others.items() if good == last]
    for clause in dict.fromkeys([*agreeing, *others]):
        text += f", {'and' if others[clause] == last else turns.pop(0)} {clause}"
        last = others[clause]
    if better not in sides and gap(way.cost, plan.cost):  # as when a failure would come later
        text += f"; all in all, it would be {'better' if better else 'worse'}"
    return text


def _risk(wording: Wording, new: float, old: float, there: str) -> str:
    failure = wording.failure()
    if new < _RARE:
        return f"I would not {failure}, which happens {how_often(old)} {there}"
    if old < _RARE:
        return f"I would {failure} {how_often(new)}"
    if how_often(new) == how_often(old):
        return f"I would {failure} a little {'more' if new > old else 'less'} often"
    return f"I would {failure} {how_often(new)}, against {how_often(old)} {there}"


def _doubt(prospect: Prospect) -> str:
    """Return a sentence, after a space, on how few the samples are; or nothing if they suffice."""
    low, high = prospect.risk_interval
    if high - low <= _VAGUE:
        return ""
    tries = "once" if prospect.tries == 1 else f"{prospect.tries:,} times"
    span = f"anywhere from {low:.0%} to {high:.0%}" if prospect.risk else f"as high as {high:.0%}"
    return f" I have tried part of that way only {tries}, so the risk could be {span}."


def _roughly(amount: float, least: float) -> float:
    """Keep two digits of an amount, and nothing of one that is less than half of `least`."""
    if abs(amount) < max(least / 2, 0.005):
        return 0.0
    rough = float(f"{amount:.2g}")
    return math.copysign(max(1, round(abs(rough))), rough) if least == 1 else rough
