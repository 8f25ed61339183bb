"""The host of the games that a terminal joins."""

import httpx

from tests.support.processes import API_KEY

BOT = {"playerId": "bot", "displayName": "[red]\x1b[2J:bell:", "bot": "BOT_LEVEL_EASY"}


def as_host(replica, path, **body):
    headers = {"authorization": f"Bearer {API_KEY}"}
    url = f"{replica.http}/v1/games{path}"
    return httpx.post(url, json=body, headers=headers, trust_env=False, verify=False).raise_for_status().json()


def deal(replica, other=BOT, **rules):
    created = as_host(replica, "", players=[{"playerId": "ana"}, other], rules={"maxRounds": 1, **rules}, seed="online")
    return created["game"]["gameId"], created["seatTokens"]["ana"], created["spectatorToken"]
