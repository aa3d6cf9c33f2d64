"""What a lesson imports: `from helpers import check, hint, progress`."""

from .notebook import check, hint, progress, yours_or_ours

__all__ = ["check", "hint", "progress", "yours_or_ours"]
