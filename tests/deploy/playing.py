"""A short game between two people, played over any API."""

from skyjo.v1.game_pb2 import GameView


async def deal(api, **rules):
    players = [{"player_id": "ana"}, {"player_id": "ben"}]
    return await api.CreateGame(players=players, rules={"max_rounds": 1, **rules})


async def play(api, created, moves=1000):
    """Makes that many moves, or fewer if the game ends. Returns the last view."""
    game_id, game = created.game.game_id, GameView()
    while moves and not game.HasField("outcome"):
        for token in created.seat_tokens.values():
            game = (await api.GetGame(credential=token, game_id=game_id)).game
            if game.legal_moves:
                # The last legal move turns a card up sooner or later, so the round ends.
                move = game.legal_moves[-1] if game.HasField("drawn_card") else game.legal_moves[0]
                game = (await api.MakeMove(credential=token, game_id=game_id, move=move)).game
                moves -= 1
                break
    return game
