"""Submissions in, gradebooks out.

files -> layouts: whose file is which.    reading -> plan: what to run of a notebook.
process -> child (under confine): running it.    marking: the verdicts.    reports, gradebook: the results.
grade, status and gradescope are the three ways in; release makes what is handed out.
"""


class Ungradable(Exception):
    """A person has to look. The text names the cause."""
