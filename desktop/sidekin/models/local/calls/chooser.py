"""Reads from a small model's logits which tool it means. It knows better than it says.

resources/chooser/build.py fits one for a model, and docs/local-models.md has the method.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sidekin.core.wording import slug
from sidekin.home.paths import bundled
from sidekin.models.local.llama import Llama

PLAIN = "answer"
# Logits are a linear image of the model's last state, so a sample of them tells nearly as much.
SAMPLED_LOGITS = 1024
WEIGHT = 20
"""Of the fitted score, beside the logarithm of the model's own probability."""
LEAST_PROBABILITY = 1e-4
SERIOUS = 0.1
"""A tool that is this likely, and was not in the fit, is not to be overruled unheard."""


def features(logits: np.ndarray) -> np.ndarray:
    sample = logits[:: len(logits) // SAMPLED_LOGITS][:SAMPLED_LOGITS]
    return np.asarray(sample - sample.mean())


def file_for(llama: Llama) -> Path:
    return bundled("resources") / "chooser" / f"{slug(llama.name)}-{llama.parameters}.npz"


@dataclass(frozen=True)
class Chooser:
    names: list[str]
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def load(cls, path: Path) -> "Chooser | None":
        if not path.is_file():
            return None
        with np.load(path) as stored:
            return cls(stored["names"].tolist(), stored["weights"], stored["bias"])

    def choose(self, logits: np.ndarray, probabilities: dict[str, float]) -> str | None:
        """Among PLAIN and the tools on offer. None where it has not been fitted to judge."""
        if any(p >= SERIOUS and name not in self.names for name, p in probabilities.items()):
            return None
        scores = dict(zip(self.names, features(logits) @ self.weights + self.bias, strict=True))
        # A wish for a tool that a small context has left out must not become the next best tool.
        if max(scores, key=scores.__getitem__) not in probabilities:
            return None
        return max(
            (name for name in self.names if name in probabilities),
            key=lambda name: (
                WEIGHT * scores[name] + np.log(probabilities[name] + LEAST_PROBABILITY)
            ),
        )
