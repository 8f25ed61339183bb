-- Included by the scripts that keep the index. A game's own tags, of 8 bytes each, are in its hash of requests.
local function add_tags(requests, tags, id, own)
  redis.call('HSET', requests, 'tags', own)
  for i = 1, #own, 8 do
    redis.call('ZADD', tags, 0, string.sub(own, i, i + 7) .. id)
  end
end

-- Takes a game off the schedule and out of every list.
local function unlist(requests, schedule, unretired, tags, id)
  local own = redis.pcall('HGET', requests, 'tags') -- A damaged game may have another type of key here.
  for i = 1, type(own) == 'string' and #own or 0, 8 do
    redis.call('ZREM', tags, string.sub(own, i, i + 7) .. id)
  end
  redis.call('ZREM', schedule, id)
  redis.call('ZREM', unretired, id)
end

