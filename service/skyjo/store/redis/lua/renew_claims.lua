local schedule = KEYS[1]
local lease = ARGV[1]

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
for i = 2, #ARGV do
  redis.call('ZADD', schedule, 'XX', 'GT', now + lease, ARGV[i])
end
