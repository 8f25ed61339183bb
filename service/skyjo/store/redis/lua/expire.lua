-- Of the games in ARGV, removes those whose time has run out. After the first key come the four of each game.
local expiry = KEYS[1]

local now = redis_time()
for i, id in ipairs(ARGV) do
  local expires_at = redis.call('ZSCORE', expiry, id)
  if expires_at and tonumber(expires_at) <= now then
    redis.call('UNLINK', unpack(KEYS, 4 * i - 2, 4 * i + 1))
    redis.call('ZREM', expiry, id)
  end
end
