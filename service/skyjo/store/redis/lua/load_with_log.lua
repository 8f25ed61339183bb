local game, log = unpack(KEYS)
local first, last = unpack(ARGV)

local time = redis.call('TIME')
return { time[1] * 1000 + math.floor(time[2] / 1000), redis.call('GET', game), redis.call('LRANGE', log, first, last) }
