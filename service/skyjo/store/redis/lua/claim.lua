local schedule = KEYS[1]
local overdue_by, lease, limit = unpack(ARGV)

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local ids = redis.call('ZRANGE', schedule, '-inf', now - overdue_by, 'BYSCORE', 'LIMIT', 0, limit)
for _, id in ipairs(ids) do
  redis.call('ZADD', schedule, now + lease, id)
end
return ids
