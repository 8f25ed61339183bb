local game, log, requests, due, unretired, tags, indexed = unpack(KEYS)
local id, stamp, keep_for, sender = unpack(ARGV)

local current = redis.pcall('GETRANGE', game, 0, 7)
if type(current) == 'string' and current ~= stamp then
  return 0
end
local own_tags = tags_of(requests)
if keep_for == '0' then
  redis.pcall('PUBLISH', game, sender)
  if type(redis.pcall('UNLINK', game, log, requests)) == 'table' then
    redis.call('DEL', game, log, requests)
  end
else
  for _, key in ipairs({ game, log, requests }) do
    redis.call('PEXPIRE', key, keep_for, 'NX')
  end
end
redis.call('ZREM', due, id)
if redis.call('ZREM', unretired, id) == 1 and own_tags then
  remove_tags(tags, indexed, id, own_tags)
end
return 1
