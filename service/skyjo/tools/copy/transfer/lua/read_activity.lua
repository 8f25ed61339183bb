-- Returns the time, that of the last heartbeat of any release or 0, the outages, and if asked a hash of all due
-- times.
local last = 0
for i = 1, 2 do
  last = math.max(last, tonumber(string.match(tostring(redis.pcall('GET', KEYS[i])), '^%d+')) or 0)
end
local due_times = ''
for i = 4, ARGV[1] and #KEYS or 0 do
  due_times = due_times .. table.concat(redis.pcall('ZRANGE', KEYS[i], 0, -1, 'WITHSCORES'), ' ')
end
return { redis_time(), last, redis.call('ZRANGE', KEYS[3], 0, -1, 'WITHSCORES'), redis.sha1hex(due_times) }
