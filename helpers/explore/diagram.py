"""The names that the later lessons import."""

from .diagrams import Diagram, Node

__all__ = ["Diagram", "Node"]
