local game, log, requests, due, unretired = unpack(KEYS)
local id, role = unpack(ARGV)

local due_at = tonumber(redis.call('ZSCORE', due, id)) or redis.call('ZSCORE', unretired, id) and 0
local fields, expires_at = {}, false
if role == 'source' then -- so that the server's own ACL is enough for a destination
  local time, left = redis.call('TIME'), redis.call('PTTL', game)
  fields = redis.call('HGETALL', requests)
  expires_at = left >= 0 and time[1] * 1000 + math.floor(time[2] / 1000) + left
end
return { redis.call('GET', game), due_at, redis.call('LRANGE', log, 0, -1), fields, expires_at }
