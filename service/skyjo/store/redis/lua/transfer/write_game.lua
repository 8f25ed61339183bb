-- After these arguments come the log's entries, and then each request key with its version.
local game, log, requests, due, unretired, tags, indexed = unpack(KEYS)
local id, stamp, stored, due_at, expires_at, length = unpack(ARGV, 1, 6)

local function add(command, key, first, last)
  for i = first, last, 1000 do -- `unpack` gives fewer than 8,000 values
    redis.call(command, key, unpack(ARGV, i, math.min(i + 999, last)))
  end
end

if redis.call('GETRANGE', game, 0, 7) ~= stamp then
  return 0
end
local own_tags = tags_of(requests)
redis.call('ZREM', due, id)
if redis.call('ZREM', unretired, id) == 1 and own_tags then
  remove_tags(tags, indexed, id, own_tags)
end
redis.call('DEL', log, requests)
add('RPUSH', log, 7, 6 + length)
add('HSET', requests, 7 + length, #ARGV)
redis.call('SET', game, stored)
if due_at ~= '' then
  redis.call('ZADD', due, due_at, id)
  redis.call('ZADD', unretired, 0, id)
else
  local time = redis.call('TIME')
  local left = string.format('%d', expires_at - time[1] * 1000 - math.floor(time[2] / 1000))
  for _, key in ipairs({ game, log, requests }) do
    redis.call('PEXPIRE', key, left)
  end
end
return 1
