local results = KEYS[1]
local keep_for, limit = unpack(ARGV)

-- XDEL, unlike XTRIM, makes the stream remember the newest id removed. That tells an expired cursor from a good one.
local time = redis.call('TIME')
local newest = math.max(0, time[1] * 1000 + math.floor(time[2] / 1000) - keep_for)
local old = redis.call('XRANGE', results, '-', string.format('%d', newest), 'COUNT', limit)
for _, result in ipairs(old) do
  redis.call('XDEL', results, result[1])
end
return #old
