"""The audit: is somebody else's tree among the legal ones?"""

from exactree.oracle.audit import audit_subjects
from exactree.oracle.findings import Evidence, Finding, Verdict
from exactree.oracle.report import Report
from exactree.oracle.subject import Scope, Subject

__all__ = ["Evidence", "Finding", "Report", "Scope", "Subject", "Verdict", "audit_subjects"]
