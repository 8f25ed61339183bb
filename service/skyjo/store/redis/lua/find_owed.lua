local cursor = redis.call('GET', stored_cursor)
if cursor and not is_good(cursor) then
  cursor = '0-0'
end

local found = {}
for _, id in ipairs(ARGV) do
  if redis.call('ZSCORE', owed, id) or cursor and redis.call('XRANGE', feed, '(' .. cursor, id, 'COUNT', 1)[1] then
    table.insert(found, id)
  end
end
return found
