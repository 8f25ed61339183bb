local game, log, requests, due, unretired, tags, indexed = unpack(KEYS)
local id, stored, entry, due_at, own_tags = unpack(ARGV)

if redis.call('EXISTS', game) == 1 then
  return 0
end
redis.call('ZADD', due, due_at, id)
redis.call('ZADD', unretired, 0, id)
redis.call('DEL', log, requests)
add_tags(requests, tags, indexed, id, own_tags)
redis.call('RPUSH', log, entry)
redis.call('SET', game, stored)
return 1
