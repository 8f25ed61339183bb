local results = KEYS[1]
local start, limit = unpack(ARGV)

if redis.call('EXISTS', results) == 0 then
  return { '0-0', {} }
end
local info = redis.call('XINFO', 'STREAM', results)
for i = 1, #info, 2 do
  if info[i] == 'max-deleted-entry-id' then
    return { info[i + 1], redis.call('XRANGE', results, start, '+', 'COUNT', limit) }
  end
end
