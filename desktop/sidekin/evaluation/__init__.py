"""Everyday requests, put to the real assistant and judged by what they leave behind."""
