local game, log, requests, due, unretired = unpack(KEYS)
local id, stored, entry, due_at = unpack(ARGV)

if redis.call('EXISTS', game) == 1 then
  return 0
end
redis.call('ZADD', due, due_at, id)
redis.call('ZADD', unretired, 0, id)
redis.call('DEL', log, requests)
redis.call('RPUSH', log, entry)
redis.call('SET', game, stored)
return 1
