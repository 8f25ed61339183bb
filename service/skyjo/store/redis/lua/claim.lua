-- Returns the games that are overdue, and makes them due again after the lease.
local schedule = KEYS[1]
local overdue_by, lease, limit = unpack(ARGV)

local now = redis_time()
local ids = redis.call('ZRANGE', schedule, '-inf', now - overdue_by, 'BYSCORE', 'LIMIT', 0, limit)
for _, id in ipairs(ids) do
  redis.call('ZADD', schedule, now + lease, id)
end
return ids
