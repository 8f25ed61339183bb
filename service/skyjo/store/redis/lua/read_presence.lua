-- Returns the notes whose lease has not ended.
local now = redis_time()
return redis.call('ZRANGE', KEYS[1], string.format('(%d', now), '+inf', 'BYSCORE')
