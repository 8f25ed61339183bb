-- Returns the time, that of the last heartbeat or 0, and if asked a hash of all due times.
local heartbeat, due = unpack(KEYS)

local time = redis.call('TIME')
local last = tonumber(string.match(tostring(redis.pcall('GET', heartbeat)), '^(%d+) %d+$')) or 0
local due_times = ARGV[1] and redis.call('ZRANGE', due, 0, -1, 'WITHSCORES') or {}
return { time[1] * 1000 + math.floor(time[2] / 1000), last, redis.sha1hex(table.concat(due_times, ' ')) }
