-- Returns the id of the last result that was rewritten, and the old ones after it.
local old = KEYS[2]

local after = feed_id('last-generated-id')
return { after, redis.call('XRANGE', old, '(' .. after, '+', 'COUNT', ARGV[1]) }
