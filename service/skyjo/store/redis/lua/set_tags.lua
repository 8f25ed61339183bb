local game, _, requests, _, unretired, tags, indexed = unpack(KEYS)
local id, stamp, own = unpack(ARGV)

local current = redis.pcall('GETRANGE', game, 0, 7)
if type(current) == 'string' and current ~= stamp then
  return 0
end
if redis.call('ZSCORE', unretired, id) and not tags_of(requests) then
  add_tags(requests, tags, indexed, id, own)
end
return 1
