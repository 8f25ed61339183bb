-- Counts those of the keys that this server has.
return redis.call('EXISTS', unpack(KEYS))
