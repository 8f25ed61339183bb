-- Included by the scripts that keep the index. A game's own tags, of 8 bytes each, are in its hash of requests.
local function entries_of(requests, id)
  local own, entries = redis.pcall('HGET', requests, 'tags'), {} -- A damaged game may have another type of key here.
  for i = 1, type(own) == 'string' and #own or 0, 8 do
    table.insert(entries, string.sub(own, i, i + 7) .. id)
  end
  return entries
end

local function tag(requests, index, id)
  for _, entry in ipairs(entries_of(requests, id)) do
    redis.call('ZADD', index, 0, entry)
  end
end

local function untag(requests, index, id)
  for _, entry in ipairs(entries_of(requests, id)) do
    redis.call('ZREM', index, entry)
  end
end

-- Takes a game off the schedule and out of the lists of unretired games.
local function unlist(requests, schedule, unretired, tags, id)
  untag(requests, tags, id)
  redis.call('ZREM', schedule, id)
  redis.call('ZREM', unretired, id)
end

