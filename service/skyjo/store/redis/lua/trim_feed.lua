-- Removes a batch of old entries. Returns how long it is until there is more to remove.
local feed = KEYS[1]
local keep_for, limit = unpack(ARGV)

-- XDEL, unlike XTRIM, makes the stream remember the newest id removed. That tells an expired cursor from a good one.
local newest = math.max(0, redis_time() - keep_for)
for _, entry in ipairs(redis.call('XRANGE', feed, '-', string.format('%d', newest), 'COUNT', limit)) do
  redis.call('XDEL', feed, entry[1])
end
local oldest = redis.call('XRANGE', feed, '-', '+', 'COUNT', 1)[1]
return oldest and string.match(oldest[1], '%d+') - newest or math.max(1, keep_for)
