local feed, stored_cursor, owed, due = unpack(KEYS)

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function feed_id(name)
  local info = redis.call('EXISTS', feed) == 1 and redis.call('XINFO', 'STREAM', feed) or {}
  for i = 1, #info, 2 do
    if info[i] == name then
      return info[i + 1]
    end
  end
  return '0-0'
end

local function entry_of(id)
  return redis.call('XRANGE', feed, id, id)[1]
end

-- False if entries after the cursor are gone, or it is of another history.
local function is_good(cursor)
  return entry_of(cursor) or cursor == feed_id('max-deleted-entry-id')
end

local function owe(id)
  local added_at = math.min(now, tonumber(string.match(id, '%d+')))
  if redis.call('ZADD', owed, 'NX', added_at, id) == 1 then
    redis.call('ZADD', due, added_at, id .. ' 0')
  end
end

