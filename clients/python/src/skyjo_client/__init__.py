"""A client of the Skyjo game server. The messages are in `skyjo_client.v1`."""

from ._asyncio import AsyncClient, AsyncSeatHandle
from ._blocking import Client, SeatHandle, Watch
from ._errors import SkyjoError

__all__ = ["AsyncClient", "AsyncSeatHandle", "Client", "SeatHandle", "SkyjoError", "Watch"]
