local results = KEYS[1]
local result, sender = unpack(ARGV)

redis.call('PUBLISH', results, sender)
return redis.call('XADD', results, '*', 'r', result)
