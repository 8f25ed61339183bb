-- Returns the ids with a tag, and 1 if the index covers as many games as there are.
local tags, indexed, unretired = unpack(KEYS)
local first, last, limit = unpack(ARGV)

-- The ACL of release 1.0 has no ZCARD.
local count = tonumber(redis.call('GET', indexed) or 0)
local at_the_end = redis.call('ZRANGE', unretired, math.max(count - 1, 0), count)
local members = redis.call('ZRANGE', tags, first, last, 'BYLEX', 'LIMIT', 0, limit)
return { members, #at_the_end == math.min(count, 1) and 1 or 0 }
