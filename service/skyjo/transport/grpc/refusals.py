"""A refusal as a gRPC status."""

from typing import NoReturn

import grpc
from google.rpc import status_pb2

from skyjo.model.refusals import Refusal
from skyjo.transport.statuses import STATUSES, details_of

Context = grpc.aio.ServicerContext[bytes, bytes]

# Clients drop trailers above 8 KiB, and a message is in them twice, once percent-encoded.
_LONGEST_MESSAGE_BYTES = 1000


async def refuse(context: Context, refusal: Refusal) -> NoReturn:
    """Ends a call with a refusal's status and details."""
    code = STATUSES[refusal.reason].grpc
    message = refusal.message.encode()[:_LONGEST_MESSAGE_BYTES].decode(errors="ignore")
    status = status_pb2.Status(code=code.value[0], message=message)
    for detail in details_of(refusal):
        status.details.add().Pack(detail)
    await context.abort(code, message, (("grpc-status-details-bin", status.SerializeToString()),))
