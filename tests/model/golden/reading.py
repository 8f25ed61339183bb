async def answers(api):
    """All that callers can read of the golden games."""
    read = {}
    async with api.WatchResults() as results:
        by_game = {}
        while len(by_game) < 2:
            result = await anext(results)
            by_game.setdefault(result.game.game_id, result)
        read |= {f"result {game_id}": result for game_id, result in by_game.items()}
    read["list"] = await api.ListGames()
    read["list ana"] = await api.ListGames(player_id="ana")
    read["turns"] = await api.ListTurns()
    viewers = [("running", "花"), ("finished", "g"), ("aborted", "")]
    for game_id, player_id in viewers + [(game.game_id, "ana") for game in read["list"].games]:
        viewer = {"game_id": game_id, "player_id": player_id}
        game = read[f"game {game_id} {player_id}"] = await api.GetGame(**viewer)
        game.summary.CopyFrom((await api.GetGame(game_id=game_id)).summary)  # The golden files have both in one.
        read[f"events {game_id} {player_id}"] = await api.ListEvents(**viewer, page_size=1000)
        read[f"token {game_id} {player_id}"] = await api.IssueToken(**viewer)
    for game_id in "finished", "aborted":
        read[f"record {game_id}"] = await api.GetRecord(game_id=game_id)
    return read
