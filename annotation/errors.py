"""Mistakes that a user can put right. Each is shown as one message, never as a traceback."""


class UserError(Exception):
    status = 400


class NotLoggedIn(UserError):
    status = 401


class Forbidden(UserError):
    status = 403


class NotFound(UserError):
    status = 404


class Conflict(UserError):
    status = 409


class TooManyRequests(UserError):
    status = 429

    def __init__(self, message: str, seconds_to_wait: int = 60) -> None:
        super().__init__(message)
        self.seconds_to_wait = seconds_to_wait
