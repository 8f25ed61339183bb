local heartbeat = KEYS[1]
local longest_gap = tonumber(ARGV[1])

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local last, outage_end = string.match(tostring(redis.pcall('GET', heartbeat)), '^(%d+) (%d+)$')
if not last or now - last > longest_gap then
  outage_end = now
end
outage_end = math.min(outage_end, now) -- a failover can set the clock back
redis.call('SET', heartbeat, string.format('%d %d', now, outage_end))
return outage_end
