-- Included by the scripts that remove a game. Takes the game's own keys.
local function remove(expiry, id, ...)
  if type(redis.pcall('UNLINK', ...)) == 'table' then
    redis.call('DEL', ...)
  end
  redis.call('ZREM', expiry, id)
end

