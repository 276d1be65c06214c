"""Hosts, which let the trashgym program play games of other libraries: python -m trashgym.host."""
