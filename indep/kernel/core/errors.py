"""The errors that leave the package."""


class InputError(ValueError):
    """The input is malformed, or past a stated limit."""


class OversizeError(InputError):
    """The input is past a stated limit, which is not the same as being wrong."""


class LimitError(Exception):
    """A computation ran out of time, work or space."""


class CertificateError(Exception):
    """A certificate does not establish what it says."""


class SettingError(CertificateError):
    """A step that may be right of other distributions is not known to be right of these."""


class IllFormedError(InputError, CertificateError):
    """A model or a question means nothing, whether it was typed or read from a certificate."""


class FaultError(RuntimeError):
    """A fault in indep, which says nothing about the question."""


def require(condition: object, complaint: str) -> None:
    """The guard of a rule. Unlike `assert`, it survives `python -O`."""
    if not condition:
        raise CertificateError(complaint)


def require_of_setting(condition: object, complaint: str) -> None:
    if not condition:
        raise SettingError(complaint)


def well_formed(condition: object, complaint: str) -> None:
    if not condition:
        raise IllFormedError(complaint)
