"""The errors that users see as messages."""


class InputError(Exception):
    """Input that cannot be used. The message names the place, the cause and the cure."""


class ConvergenceError(ArithmeticError):
    """A posterior could not be computed, so no answer from it should be believed."""


def quoted(text: str, width: int = 60) -> str:
    """A user's text, short enough for a message."""
    return f'"{text}"' if len(text) <= width else f'"{text[: width - 3]}..."'
