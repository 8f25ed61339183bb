local game, log, requests, presence, schedule, unretired, tags, expiry = unpack(KEYS)
local id, stamp, keep_for, sender = unpack(ARGV)

local current = redis.pcall('GETRANGE', game, 0, 7)
if type(current) == 'string' and current ~= stamp then
  return 0
end
unlist(requests, schedule, unretired, tags, id)
if keep_for == '0' then
  redis.pcall('PUBLISH', game, sender)
  remove(expiry, id, game, log, requests, presence)
else
  local time = redis.call('TIME')
  redis.call('ZADD', expiry, 'NX', time[1] * 1000 + math.floor(time[2] / 1000) + keep_for, id)
end
return 1
