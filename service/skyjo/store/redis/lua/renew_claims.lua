-- Makes each game in ARGV due no sooner than the lease's end.
local schedule = KEYS[1]
local lease = ARGV[1]

local now = redis_time()
for i = 2, #ARGV do
  redis.call('ZADD', schedule, 'XX', 'GT', now + lease, ARGV[i])
end
