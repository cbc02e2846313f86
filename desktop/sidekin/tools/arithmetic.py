"""The tool for sums, units and dates."""

from sidekin.agent.scope import Scope
from sidekin.core.actions import Effect
from sidekin.core.tools import tool


@tool(Effect.READS, ("What is 17 times 38?", {"expression": "17 * 38"}))
def calculate(scope: Scope, expression: str) -> str:
    """Work out a sum, convert units, or find a date such as "today + 90 days"."""
    from sidekin.arithmetic.expression import evaluate

    return evaluate(expression, scope.now)
