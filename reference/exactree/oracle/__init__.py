"""The audit: is somebody else's tree among the legal ones?"""

from exactree.oracle.findings import Evidence, Finding, Verdict
from exactree.oracle.report import Report
from exactree.oracle.subject import Scope, Subject
from exactree.oracle.verdicts import audit_subjects

__all__ = ["Evidence", "Finding", "Report", "Scope", "Subject", "Verdict", "audit_subjects"]
