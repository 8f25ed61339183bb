-- Records a heartbeat, now or at a time that has passed. Returns the time, and when the last outage ended.
local heartbeat = KEYS[1]
local longest_gap = tonumber(ARGV[1])

local now = redis_time()
local at = math.min(ARGV[2] or now, now)
local last, outage_end = string.match(tostring(redis.pcall('GET', heartbeat)), '^(%d+) (%d+)$')
if not last or at - last > longest_gap then
  last, outage_end = at, at
end
-- A failover can set the clock back.
last, outage_end = math.min(math.max(last, at), now), math.min(outage_end, now)
redis.call('SET', heartbeat, string.format('%d %d', last, outage_end))
return { now, outage_end }
