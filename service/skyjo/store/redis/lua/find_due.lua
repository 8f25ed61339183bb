-- For each sorted set, how long it is until its first game is due. On a cluster, all but the first are named in ARGV,
-- since declared keys must share a slot. One that cannot be read from here counts as long overdue.
local now = redis_time()
local waits = {}
for _, keys in ipairs({ KEYS, ARGV }) do
  for _, due in ipairs(keys) do
    local first = redis.pcall('ZRANGE', due, 0, 0, 'WITHSCORES')
    table.insert(waits, first.err and -now or first[2] and first[2] - now or false)
  end
end
return waits
