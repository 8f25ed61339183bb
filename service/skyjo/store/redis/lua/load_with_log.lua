-- Returns the time, the game, and a part of its log.
local game, log = unpack(KEYS)
local first, last = unpack(ARGV)

return { redis_time(), redis.call('GET', game), redis.call('LRANGE', log, first, last) }
