-- Of the games in ARGV, removes those whose time has run out. After the first key come the four of each game.
local expiry = KEYS[1]

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
for i, id in ipairs(ARGV) do
  local expires_at = redis.call('ZSCORE', expiry, id)
  if expires_at and tonumber(expires_at) <= now then
    remove(expiry, id, unpack(KEYS, 4 * i - 2, 4 * i + 1))
  end
end
