"""The package's own exceptions."""


class TrashgymError(Exception):
    """The base of this package's exceptions."""


class BinaryError(TrashgymError):
    """The trashgym program is missing, cannot be run, or speaks another protocol version."""


class ProcessError(TrashgymError):
    """The trashgym process has ended, so the environment cannot be used again."""


class IllegalActionError(TrashgymError, ValueError):
    """The rules do not allow the action now. No table has moved."""
