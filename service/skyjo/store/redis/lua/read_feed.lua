-- Returns nothing unless the cursor is good.
local cursor, limit = unpack(ARGV)

if cursor == '' then
  return redis.call('XRANGE', feed, '-', '+', 'COUNT', limit)
end
if is_good(cursor) then
  return redis.call('XRANGE', feed, '(' .. cursor, '+', 'COUNT', limit)
end
