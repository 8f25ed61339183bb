"""What docs/clients.md promises, as tests that every client inherits. Each module has one subject.

A subclass has a `form` fixture, whose `connect` returns something with the interface of the blocking Python client:
tests/clients/bridge.py makes that of a client in another language. If the subclass has `Sessions` among its bases,
each test runs with the option `session` off and on.
"""

from tests.clients.promises.absences import Absences
from tests.clients.promises.backends import Backends
from tests.clients.promises.calls import Calls, GrpcCalls
from tests.clients.promises.retries import GrpcRetries, Retries
from tests.clients.promises.seats import Seats
from tests.clients.promises.sessions import GrpcSessions, Sessions
from tests.clients.promises.tls import GrpcTls
from tests.clients.promises.watches import GrpcWatches, Watches


class CommonPromises(Calls, Seats, Retries, Watches, Absences, Backends, Sessions):
    """What a client promises over any transport."""


class GrpcPromises(GrpcCalls, GrpcRetries, GrpcWatches, GrpcSessions, GrpcTls, CommonPromises):
    """All that a client promises over gRPC."""
