-- Returns nothing unless the cursor names an entry that is kept, or the newest one removed.
local feed = KEYS[1]
local cursor, limit = unpack(ARGV)

local function newest_removed()
  local info = redis.call('EXISTS', feed) == 1 and redis.call('XINFO', 'STREAM', feed) or {}
  for i = 1, #info, 2 do
    if info[i] == 'max-deleted-entry-id' then
      return info[i + 1]
    end
  end
  return '0-0'
end

if cursor == '' then
  return redis.call('XRANGE', feed, '-', '+', 'COUNT', limit)
end
if #redis.call('XRANGE', feed, cursor, cursor) == 1 or cursor == newest_removed() then
  return redis.call('XRANGE', feed, '(' .. cursor, '+', 'COUNT', limit)
end
