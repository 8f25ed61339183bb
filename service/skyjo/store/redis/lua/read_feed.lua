-- Returns the entries after a cursor, or nothing if the cursor is not good.
local cursor, limit = unpack(ARGV)

if cursor == '' then
  return redis.call('XRANGE', feed, '-', '+', 'COUNT', limit)
end
if is_good(cursor) then
  return redis.call('XRANGE', feed, '(' .. cursor, '+', 'COUNT', limit)
end
