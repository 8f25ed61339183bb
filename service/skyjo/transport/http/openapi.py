"""/openapi.json: the protos' routes, and what HTTP adds to them."""

import re
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from skyjo import __version__
from skyjo.model.refusals import Reason
from skyjo.store.interface import Feed
from skyjo.transport.http import schemas
from skyjo.transport.http.schemas import Schema, comment, described, reference
from skyjo.transport.methods import METHODS, SERVICE, Method
from skyjo.transport.statuses import DOMAIN, STATUSES
from skyjo.transport.streams import HEARTBEAT_INTERVAL
from skyjo.transport.webhooks.webhook import TYPES
from skyjo.units import SECOND
from skyjo.v1.game_service_pb2 import Result, Turn

_TEXT: Schema = {"type": "string"}
_ERROR_CODES = sorted({status.http for status in STATUSES.values()})
_EXAMPLES = {
    "CreateGame": {"players": [{"playerId": "ana"}, {"playerId": "ben", "bot": "BOT_LEVEL_NORMAL"}]},
    "MakeMove": {"playerId": "ana", "move": {"reveal": 0}},
    "LeaveGame": {"playerId": "ana"},
    "SetAway": {"playerId": "ana", "away": True},
    "SetPaused": {"paused": True},
    "AddTime": {"playerId": "ana", "time": "15s"},
    "IssueToken": {"playerId": "ana"},
}
_INTRODUCTION = (
    "On a server that has no API key, a call with no credential is the host's."
    " Requests may also spell names in snake_case, and an unknown name is refused."
    " The WebSocket at `/v1/session` carries many moves, reads and watches over one connection."
    " Later releases may add fields, events, enum values and reasons: ignore those that you do not know."
)
_SECURITY_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer", "description": "An API key, a read-only key, or a token."},
    "accessToken": {
        "type": "apiKey",
        "in": "query",
        "name": "access_token",
        "description": "A seat or spectator token, for `EventSource`, which cannot set headers. Never an API key.",
    },
}
_LAST_EVENT_ID = {
    "name": "Last-Event-ID",
    "in": "header",
    "description": "Resumes after the event with this `id`, and wins over the query. In a query it is `lastEventId`.",
    "schema": _TEXT,
}
_WEBHOOK_HEADERS = {
    "webhook-id": "The game's `uid` or the turn's `id`. The same in every attempt.",
    "webhook-timestamp": "The time of this attempt, in seconds since 1970.",
    "webhook-signature": "One signature for each secret, by the Standard Webhooks specification.",
}


def openapi_document() -> Schema:
    """Describes the HTTP API in OpenAPI 3.1, from the protos."""
    paths: dict[str, Schema] = {}
    for method in METHODS.values():
        fields = _request(method).fields
        path = method.http_path.format_map({field.name: f"{{{field.json_name}}}" for field in fields})
        paths.setdefault(path, {})[method.http_verb.lower()] = _operation(method)
    paths["/healthz"] = _probe("CheckHealth", "Answers while the process is alive.")
    paths["/readyz"] = _probe("CheckReady", "Answers 200 while the store answers and the server is not stopping.")
    # Markdown needs an empty line after a list.
    introduction = re.sub(r"(?m)^(  - .*\n)(?=\w)", r"\1\n", comment(SERVICE.full_name))
    return {
        "openapi": "3.1.0",
        "info": described({"title": "Skyjo API", "version": __version__}, introduction, _INTRODUCTION),
        "servers": [{"url": "."}],  # This is relative, so that it holds under a proxy's path prefix.
        "security": [{"bearer": []}],
        "paths": paths,
        "webhooks": {
            TYPES[feed]: _webhook(TYPES[feed], kind.DESCRIPTOR)
            for feed, kind in ((Feed.RESULTS, Result), (Feed.TURNS, Turn))
        },
        "components": {
            "schemas": _message_schemas() | _error_schemas(),
            "responses": {f"Error{code}": _error_response(code) for code in _ERROR_CODES},
            "securitySchemes": _SECURITY_SCHEMES,
        },
    }


def _request(method: Method) -> Descriptor:
    return SERVICE.methods_by_name[method.name].input_type


def _response(method: Method) -> Descriptor:
    return SERVICE.methods_by_name[method.name].output_type


def _path_fields(method: Method) -> list[str]:
    return re.findall(r"\{(\w+)\}", method.http_path)


def _message_schemas() -> dict[str, Schema]:
    in_path = {_request(method): _path_fields(method) for method in METHODS.values()}
    bodies = [_request(method) for method in METHODS.values() if method.has_body]
    inputs = [kind for kind in schemas.types_within(in_path) if kind in bodies or kind not in in_path]
    outputs = schemas.types_within(map(_response, METHODS.values()))
    named = {
        schemas.name_of(kind): schemas.message_schema(kind, is_input=kind in inputs, without=in_path.get(kind, ()))
        if isinstance(kind, Descriptor)
        else schemas.enum_schema(kind)
        for kind in (*inputs, *outputs)
    }
    return dict(sorted(named.items()))


def _operation(method: Method) -> Schema:
    request, in_path = _request(method), _path_fields(method)
    parameters = [
        _parameter(field, in_path) for field in request.fields if field.name in in_path or not method.has_body
    ]
    summary = comment(f"{SERVICE.full_name}.{method.name}")
    operation: Schema = {"operationId": method.name, "summary": summary, "tags": ["Games"], "parameters": parameters}
    if method.has_body:
        body = {"schema": reference(schemas.name_of(request)), "example": _EXAMPLES.get(method.name, {})}
        operation["requestBody"] = {"content": {"application/json": body}}
    answer = reference(schemas.name_of(_response(method)))
    responses = {"200": _event_stream(answer) if method.is_stream else _json("The call succeeded.", answer)}
    if method.is_stream:
        parameters.append(_LAST_EVENT_ID)
    if method.name == "WatchGame":
        operation["security"] = [{"bearer": []}, {"accessToken": []}]
        responses["204"] = {"description": "The stream was resumed at the end of a game that is over."}
    return operation | {"responses": responses | _errors()}


def _parameter(field: FieldDescriptor, in_path: list[str]) -> Schema:
    place: Schema = {"in": "path", "required": True} if field.name in in_path else {"in": "query"}
    parameter = {"name": field.json_name, **place, "schema": schemas.field_schema(field)}
    return described(parameter, comment(field.full_name))


def _probe(name: str, summary: str) -> Schema:
    responses = {"200": _json("All is well.", _object(status={"type": "string", "const": "ok"}))} | _errors()
    return {
        "get": {"operationId": name, "summary": summary, "tags": ["Probes"], "security": [], "responses": responses}
    }


def _webhook(name: str, data: Descriptor) -> Schema:
    timestamp = described(_TEXT | {"format": "date-time"}, "The time of the game's last change.")
    body = _object(type=_TEXT | {"const": name}, timestamp=timestamp, data=reference(schemas.name_of(data)))
    operation = {
        "summary": comment(data.full_name),
        "security": [],
        "parameters": [
            {"name": header, "in": "header", "required": True, "description": text, "schema": _TEXT}
            for header, text in _WEBHOOK_HEADERS.items()
        ],
        "requestBody": _json("Sent to `SKYJO_WEBHOOK_URL`.", body) | {"required": True},
        "responses": {"2XX": {"description": "Delivered. After any other answer, it is sent again."}},
    }
    return {"post": operation}


def _json(description: str, schema: Schema) -> Schema:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _object(**properties: Any) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _event_stream(message: Schema) -> Schema:
    data = _TEXT | {"contentMediaType": "application/json", "contentSchema": {"anyOf": [message, reference("Error")]}}
    event = {"type": "object", "properties": {"id": _TEXT, "event": _TEXT, "retry": {"type": "integer"}, "data": data}}
    description = (
        "Server-sent events. `data` is one message, and `id` is its last version or its cursor."
        f" A comment line comes every {HEARTBEAT_INTERVAL / SECOND:g} s. An error that is worth retrying, and any error"
        " after the start, comes as a last event named `status`, whose `data` is an `Error`."
    )
    return {"description": description, "content": {"text/event-stream": {"schema": event}}}


def _errors() -> dict[str, Schema]:
    return {str(code): {"$ref": f"#/components/responses/Error{code}"} for code in _ERROR_CODES}


def _error_response(code: int) -> Schema:
    reasons = [reason for reason, status in STATUSES.items() if status.http == code]
    response = _json(", ".join(f"`{reason.name}`" for reason in reasons), reference("Error"))
    if Reason.OVERLOADED in reasons or Reason.SHUTTING_DOWN in reasons:
        retry_after = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}
        response["headers"] = {"Retry-After": retry_after}
    return response


def _error_schemas() -> dict[str, Schema]:
    def detail(name: str, description: str, **properties: Schema) -> Schema:
        kind = {"@type": _TEXT | {"const": f"type.googleapis.com/google.rpc.{name}"}}
        return described(_object(**kind, **properties), description)

    status = _object(
        code=described({"type": "integer"}, "The HTTP code."),
        status=described(_TEXT, "The gRPC status, such as `FAILED_PRECONDITION`."),
        message=described(_TEXT, "What was wrong and what would be right, for a person."),
        details=described(
            {"type": "array", "items": {"oneOf": [reference("ErrorInfo"), reference("RetryInfo")]}},
            "The first is always an `ErrorInfo`.",
        ),
    )
    return {
        "Error": described(_object(error=reference("ErrorStatus")), "The body of every answer from 400 up."),
        "ErrorStatus": status,
        "ErrorInfo": detail(
            "ErrorInfo",
            "Why a call was refused, for a program.",
            reason=_TEXT | {"enum": [reason.name for reason in Reason]},
            domain=_TEXT | {"const": DOMAIN},
            metadata=described({"type": "object", "additionalProperties": _TEXT}, "Such as `field` or `version`."),
        ),
        "RetryInfo": detail(
            "RetryInfo", "The same call may succeed later.", retryDelay=described(_TEXT, "Such as `0.250s`.")
        ),
    }
