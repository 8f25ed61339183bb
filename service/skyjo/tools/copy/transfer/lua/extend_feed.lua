-- After the first argument, each entry has four: its time, a random step for its id, its content, and 1 if it is owed.
local source_has_deliveries = ARGV[1] == '1'

local cursor = redis.call('GET', stored_cursor)
if cursor then -- it is about to pass these
  for _, entry in ipairs(redis.call('XRANGE', feed, is_good(cursor) and '(' .. cursor or '-', '+')) do
    owe(entry[1])
  end
end

local id = feed_id('last-generated-id')
for i = 2, #ARGV, 4 do
  local added_at, step, content, is_owed = unpack(ARGV, i, i + 3)
  local ms, sequence = string.match(id, '(%d+)-(%d+)')
  if tonumber(added_at) > tonumber(ms) then
    ms, sequence = added_at, 0
  end
  id = redis.call('XADD', feed, string.format('%s-%d', ms, sequence + step), 'r', content)
  if is_owed == '1' then
    owe(id)
  end
end
if cursor or source_has_deliveries then
  redis.call('SET', stored_cursor, id)
end
