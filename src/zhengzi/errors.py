"""The errors that Zhengzi raises for causes outside the program. Each message stands alone."""


class ZhengziError(Exception):
    """A failure that the user can act on. The command prints it as one line and exits with 2."""


class ModelError(ZhengziError):
    """A model is unknown, damaged, too new, or could not be downloaded."""


class InputError(ZhengziError, ValueError):
    """A file, option or recipe cannot be used as given."""
