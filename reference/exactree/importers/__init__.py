"""Other programs' trees, as subjects for the audit."""

from exactree.importers.models import subjects_of

__all__ = ["subjects_of"]
