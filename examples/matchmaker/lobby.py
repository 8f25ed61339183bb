"""The JSON routes that players call."""

import math
import re
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from json import dumps
from urllib.parse import unquote

from matchmaker import Matchmaker
from rules import BLITZ, STANDARD
from skyjo_client import SkyjoError

Answer = tuple[HTTPStatus, object]
ROUTES = "POST [/blitz]/queue/<name>, GET /tickets/<ticket> or GET [/blitz]/ratings"


def join(matchmaker: Matchmaker, queue: str, player: str) -> Answer:
    """This trusts the name that it is given. A real matchmaker would take the player from its login."""
    if not re.fullmatch(r"[\w-]{1,32}", player):
        return HTTPStatus.BAD_REQUEST, {"error": "A name is 1 to 32 letters, digits, _ or -."}
    ticket, is_new = matchmaker.join(queue, player)
    if is_new:
        return HTTPStatus.CREATED, {"ticket": ticket.id}
    if ticket.game_id is None:
        return HTTPStatus.CONFLICT, {"error": "A player of this name is in the queue already.", "ticket": ticket.id}
    return HTTPStatus.OK, {"ticket": ticket.id}


def ticket_status(matchmaker: Matchmaker, ticket_id: str) -> Answer:
    ticket = matchmaker.ledger.ticket(ticket_id)
    if ticket is None:
        return HTTPStatus.NOT_FOUND, {"error": "There is no such ticket."}
    if ticket.game_id is None:
        wait = math.ceil(matchmaker.ledger.wait_left(ticket.player))
        return HTTPStatus.OK, {"state": "waiting", "dodgeWait": wait} if wait else {"state": "waiting"}
    token = matchmaker.token(ticket.game_id, ticket.player)
    return HTTPStatus.OK, {"state": "seated", "gameId": ticket.game_id, "token": token}


def open_lobby(matchmaker: Matchmaker, port: int) -> ThreadingHTTPServer:
    def route(verb: str, path: str) -> Answer:
        queue = BLITZ if path.startswith(f"/{BLITZ}/") else STANDARD
        match [verb, *map(unquote, path.removeprefix(f"/{BLITZ}/").removeprefix("/").split("/"))]:
            case ["POST", "queue", player]:
                return join(matchmaker, queue, player)
            case ["GET", "tickets", ticket]:
                return ticket_status(matchmaker, ticket)
            case ["GET", "ratings"]:
                return HTTPStatus.OK, matchmaker.ledger.ratings(queue)
        return HTTPStatus.NOT_FOUND, {"error": f"Use {ROUTES}."}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            try:
                status, content = route(self.command, self.path)
            except SkyjoError as error:
                status = HTTPStatus.GONE if error.reason == "GAME_NOT_FOUND" else HTTPStatus.SERVICE_UNAVAILABLE
                content = {"error": error.message}
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(f"{dumps(content)}\n".encode())

        do_POST = do_GET

        def log_message(self, format: str, *args: object) -> None:
            """A path may hold a ticket, which is a secret."""

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)
