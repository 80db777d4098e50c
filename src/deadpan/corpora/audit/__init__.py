"""Faults in labelled data that would flatter a model or teach it the wrong thing."""

from deadpan.corpora.audit.checks import Audit, audit
from deadpan.corpora.audit.wording import audit_lines, main_findings

__all__ = ["Audit", "audit", "audit_lines", "main_findings"]
