"""cases -> run -> outcomes -> judge -> verdict -> card. Nothing in this package knows a lesson."""
