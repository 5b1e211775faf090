"""All inference: evidence, the model of a person, beliefs, and the choice of a question."""

from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.estimation.and_search import And1, And2
from xar_ros.estimation.bayes import Bayes
from xar_ros.estimation.belief import Belief
from xar_ros.estimation.cav import BinaryCav, Cav
from xar_ros.estimation.estimator import Estimator, Setting
from xar_ros.estimation.evidence import Acceptance, Answer, Drawn, Observation, Query, Tell, Via
from xar_ros.estimation.factored_belief import FactoredBelief
from xar_ros.estimation.history import History
from xar_ros.estimation.listed_belief import ListedBelief
from xar_ros.estimation.person import Person
from xar_ros.estimation.probability import Probability
from xar_ros.plugins import imported, name_of
from xar_ros.policies import Route

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "Acceptance",
    "Answer",
    "Drawn",
    "Estimator",
    "Method",
    "Observation",
    "Person",
    "Query",
    "Setting",
    "Tell",
    "Via",
    "estimator_class",
    "make_belief",
    "method_name",
]

Method = str | type[Estimator]

METHODS: dict[str, type[Estimator]] = {
    "bayes": Bayes,
    "cav": Cav,
    "cav-binary": BinaryCav,
    "probability": Probability,
    "and1": And1,
    "and2": And2,
}
DEFAULT_METHOD = "bayes"


def estimator_class(method: Method) -> type[Estimator]:
    """Return the estimator for one of our names, for `module:Class`, or for the class itself."""
    found: object = method
    if isinstance(method, str):
        if ":" not in method:
            return METHODS[known_name(method, METHODS, "method")]
        found = imported(method, "method")
    if not (isinstance(found, type) and issubclass(found, Estimator)):
        raise XarError(f"the method {quoted(method)} is not a subclass of xar_ros.Estimator")
    return found


def make_belief(
    method: type[Estimator], setting: Setting, history: History, route: Route
) -> Belief:
    """Return the belief that a method keeps: factored where `bayes` can be, else listed."""
    if method is Bayes and setting.is_factored:
        return FactoredBelief(setting, history, route)
    return ListedBelief(setting, history, route, method)


def method_name(method: Method) -> str:
    """Return the text that `estimator_class` turns back into this method."""
    found = estimator_class(method)
    ours = [name for name, estimator in METHODS.items() if estimator is found]
    return ours[0] if ours else name_of(found)
