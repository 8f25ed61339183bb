-- Returns each entry's id, its content, and whether it is owed: 1, 0, or nothing if there are no deliveries.
local after, limit = unpack(ARGV)

local cursor = redis.call('GET', stored_cursor)
if cursor and not is_good(cursor) then
  cursor = '0-0'
end
local entries = {}
for i, entry in ipairs(redis.call('XRANGE', feed, '(' .. after, '+', 'COUNT', limit)) do
  local id = entry[1]
  local is_owed = cursor and (redis.call('ZSCORE', owed, id) or redis.call('XRANGE', feed, '(' .. cursor, id, 'COUNT', 1)[1])
  entries[i] = { id, entry[2][2], cursor and (is_owed and 1 or 0) }
end
return entries
