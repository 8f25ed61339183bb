-- After these arguments come the log's entries, and then each request key with its version.
local game, log, requests, _, schedule, unretired, tags, expiry, retired_tags = unpack(KEYS)
local id, stamp, stored, due_at, expires_at, own_tags, length = unpack(ARGV, 1, 7)

local function add(command, key, first, last)
  for i = first, last, 1000 do -- `unpack` gives fewer than 8,000 values
    redis.call(command, key, unpack(ARGV, i, math.min(i + 999, last)))
  end
end

if redis.call('GETRANGE', game, 0, 7) ~= stamp then
  return 0
end
unlist(requests, schedule, unretired, tags, id)
untag(requests, retired_tags, id)
redis.call('DEL', log, requests)
add('RPUSH', log, 8, 7 + length)
add('HSET', requests, 8 + length, #ARGV)
redis.call('HSET', requests, 'tags', own_tags)
tag(requests, due_at ~= '' and tags or retired_tags, id)
redis.call('SET', game, stored)
if due_at ~= '' then
  redis.call('ZADD', schedule, due_at, id)
  redis.call('ZADD', unretired, 0, id)
  redis.call('ZREM', expiry, id)
else
  redis.call('ZADD', expiry, expires_at, id)
end
return 1
