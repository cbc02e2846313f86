"""Sidekin, a personal agent for the desktop."""

from sidekin.context.registry import get_prompt, register_prompt

__all__ = ["get_prompt", "register_prompt"]
