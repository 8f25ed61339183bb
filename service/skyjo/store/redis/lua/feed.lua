-- Included by the scripts of a feed, whose stream is their first key.
local feed = KEYS[1]

local function feed_id(name, stream)
  stream = stream or feed
  local info = redis.call('EXISTS', stream) == 1 and redis.call('XINFO', 'STREAM', stream) or {}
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

