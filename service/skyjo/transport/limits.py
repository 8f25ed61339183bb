"""The limits on one request, which every transport enforces as it reads. Those on a caller are in `admission.py`."""

from skyjo.model.refusals import Reason, Refusal
from skyjo.units import SECOND

MAX_REQUEST_BYTES = 64 * 1024
ARRIVAL_LIMIT = 10 * SECOND


def too_large() -> Refusal:
    """Refuses a request of more than `MAX_REQUEST_BYTES`."""
    return Refusal(Reason.REQUEST_TOO_LARGE, f"A request may have up to {MAX_REQUEST_BYTES} bytes.")
