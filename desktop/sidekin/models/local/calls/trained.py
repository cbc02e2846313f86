"""Guided calls for a model whose adapter has learnt them. docs/training.md has the method."""

from collections.abc import Collection

from sidekin.models.local.calls.guided import Guided, signature
from sidekin.models.local.calls.schema import Json


class Trained(Guided):
    separator = "\n"
    most_calls = 12
    is_trained = True

    def __init__(self, learnt_tools: Collection[str]) -> None:
        self._learnt_tools = learnt_tools

    def guide(self, tools: list[Json]) -> str:
        """Only a tool that it has not learnt needs its examples."""
        examples = self.examples([tool for tool in tools if tool["name"] not in self._learnt_tools])
        return "\n".join(["Tools:", *map(signature, tools), *self.shown(examples)])
