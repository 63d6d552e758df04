"""The study's models and their settings. A change to what one computes must raise its revision."""

from typing import Any, NamedTuple

Settings = dict[str, Any]


class Model(NamedTuple):
    title: str
    revision: int
    settings: Settings
    candidates: tuple[Settings, ...]  # tried on validation data


def _tries(name: str, *values: float) -> tuple[Settings, ...]:
    return tuple({name: value} for value in values)


_NETWORK = {"steps": 250, "batch_size": 32, "learning_rate": 0.001}
_RATES = _tries("learning_rate", 0.0005, 0.001, 0.002, 0.004)
MODELS = {
    "lenet5": Model("LeNet-5", 1, _NETWORK, _RATES),
    "mlp": Model("MLP", 1, _NETWORK, _RATES),
    "trees": Model(
        "Boosted trees",
        1,
        {"max_iter": 100, "max_features": 0.2, "max_bins": 32, "learning_rate": 0.1},
        _tries("learning_rate", 0.03, 0.06, 0.1, 0.2),
    ),
    "logistic": Model("Logistic regression", 1, {"C": 1}, _tries("C", 0.01, 0.1, 1, 10)),
    "majority": Model("Majority class", 1, {}, ()),
}
NETWORKS = ("lenet5", "mlp")

# The best candidates of the `tuning` trials, by protocol. A test holds this to those trials.
CHOSEN: dict[str, dict[str, Settings]] = {
    "paper": {
        "logistic": {"C": 1},
        "trees": {"learning_rate": 0.2},
        "mlp": {"learning_rate": 0.001},
        "lenet5": {"learning_rate": 0.001},
    },
    "strict": {
        "trees": {"learning_rate": 0.2},
        "lenet5": {"learning_rate": 0.004},
        "logistic": {"C": 10},
        "mlp": {"learning_rate": 0.002},
    },
}
