local added = KEYS[2]
local content, key, sender, random = unpack(ARGV)

local time = redis.call('TIME')
local ms, sequence = time[1] * 1000 + math.floor(time[2] / 1000), 0
if key ~= '' then
  if redis.call('ZADD', added, 'NX', ms, key) == 0 then
    return
  end
  -- Each key that comes takes a few with it that are over a minute old.
  for _, old in ipairs(redis.call('ZRANGE', added, '-inf', ms - 60000, 'BYSCORE', 'LIMIT', 0, 4)) do
    redis.call('ZREM', added, old)
  end
end
-- Redis's own ids can come twice: after a restore while the clock is behind, or in two copies of a store.
local is_known, last_id = pcall(feed_id, 'last-generated-id') -- XINFO may be missing
local last_ms, last_sequence = string.match(is_known and last_id or '0-0', '(%d+)-(%d+)')
if tonumber(last_ms) >= ms then
  ms, sequence = tonumber(last_ms), tonumber(last_sequence)
end
redis.pcall('PUBLISH', feed, sender)
return redis.call('XADD', feed, string.format('%d-%d', ms, sequence + random), 'r', content)
