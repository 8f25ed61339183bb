-- After the first argument come each entry's id and its content. Returns how many it wrote: none if another
-- replica was first.
local old, version = unpack(KEYS, 2)
local after = ARGV[1]

if redis.call('EXISTS', version) == 1 or feed_id('last-generated-id') ~= after then
  return 0
end
-- The newest id that was removed is still a good cursor.
local removed = feed_id('max-deleted-entry-id', old)
if after == '0-0' and removed ~= '0-0' and not redis.call('XRANGE', old, '-', removed, 'COUNT', 1)[1] then
  redis.call('XDEL', feed, redis.call('XADD', feed, removed, 'r', ''))
  return 0
end
for i = 2, #ARGV, 2 do
  redis.call('XADD', feed, ARGV[i], 'r', ARGV[i + 1])
end
return (#ARGV - 1) / 2
