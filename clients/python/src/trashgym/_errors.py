"""The package's own exceptions."""


class TrashgymError(Exception):
    """The base of this package's exceptions."""


class BinaryError(TrashgymError):
    """The trashgym program is missing, cannot be run, or speaks another protocol version."""


class ChangedError(TrashgymError):
    """A copy or a pickle would not be the game that it was made from."""


class ProcessError(TrashgymError):
    """The trashgym process has ended, so the environment cannot be used again."""


class IllegalActionError(TrashgymError, ValueError):
    """The rules do not allow the action now. No table has moved."""
