"""What is raised when the user's input is wrong."""


class InputError(ValueError):
    """Bad input. The message gives the value, the rule and a fix."""


class Impossible(InputError):
    """Parts that are each valid but do not fit together, such as a plus on a 4×4 card."""
