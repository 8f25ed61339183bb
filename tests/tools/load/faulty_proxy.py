"""A gRPC proxy in front of a real server, which a test makes misbehave."""

import grpc

from skyjo.transport.methods import METHODS, SERVICE


class FaultyProxy:
    """To change a unary call, set its name, such as `MakeMove`, to `async (request, forward, context)`.

    To change a stream, set `rewrite_stream`, which returns the messages to send in place of one.
    """

    def __init__(self, replica, *other_services):
        self._channel = grpc.aio.insecure_channel(replica.grpc, [("grpc.enable_http_proxy", 0)])
        handlers = {name: (self._stream if m.is_stream else self._unary)(m) for name, m in METHODS.items()}
        games = grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)
        self._server = grpc.aio.server(handlers=[games, *other_services])
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"

    async def __aenter__(self):
        await self._server.start()
        return self

    async def __aexit__(self, *_):
        await self._server.stop(None)
        await self._channel.close()

    async def rewrite_stream(self, message, context):
        return [message]

    def _upstream(self, kind, method, request, context):
        stub = kind(f"/{SERVICE.full_name}/{method.name}", method.request.SerializeToString, method.response.FromString)
        return stub(request, metadata=[pair for pair in context.invocation_metadata() if pair[0] == "authorization"])

    def _unary(self, method):
        async def handle(request, context):
            async def forward(request):
                try:
                    return await self._upstream(self._channel.unary_unary, method, request, context)
                except grpc.aio.AioRpcError as error:
                    await context.abort(error.code(), error.details(), tuple(error.trailing_metadata()))

            override = getattr(self, method.name, None)
            return await (override(request, forward, context) if override else forward(request))

        return grpc.unary_unary_rpc_method_handler(handle, method.request.FromString, method.response.SerializeToString)

    def _stream(self, method):
        async def handle(request, context):
            async for message in self._upstream(self._channel.unary_stream, method, request, context):
                for rewritten in await self.rewrite_stream(message, context):
                    await context.write(rewritten)

        return grpc.unary_stream_rpc_method_handler(
            handle, method.request.FromString, method.response.SerializeToString
        )
