-- Of the games in ARGV, removes those whose time has run out. After the first two keys come the four of each game.
local expiry, retired_tags = unpack(KEYS, 1, 2)

local now = redis_time()
for i, id in ipairs(ARGV) do
  local expires_at = redis.call('ZSCORE', expiry, id)
  if expires_at and tonumber(expires_at) <= now then
    local game, log, requests, presence = unpack(KEYS, 4 * i - 1, 4 * i + 2)
    untag(requests, retired_tags, id)
    redis.call('UNLINK', game, log, requests, presence)
    redis.call('ZREM', expiry, id)
  end
end
