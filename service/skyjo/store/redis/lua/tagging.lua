-- Included by the scripts that keep the index. A game's own tags are in its hash of requests, since release 1.0
-- removes that with the game. A tag has 8 bytes.
local function change_count(indexed, by)
  local count = (redis.call('GET', indexed) or 0) + by
  if count > 0 then
    redis.call('SET', indexed, count)
  else
    redis.call('DEL', indexed)
  end
end

local function tags_of(requests)
  local own = redis.pcall('HGET', requests, 'tags')
  if type(own) ~= 'table' then
    return own
  elseif string.find(own.err, 'WRONGTYPE') then
    return '' -- a damaged game
  end
  error(own) -- such as for a key that has moved with its slot
end

local function add_tags(requests, tags, indexed, id, own)
  redis.call('HSET', requests, 'tags', own)
  for i = 1, #own, 8 do
    redis.call('ZADD', tags, 0, string.sub(own, i, i + 7) .. id)
  end
  change_count(indexed, 1)
end

local function remove_tags(tags, indexed, id, own)
  for i = 1, #own, 8 do
    redis.call('ZREM', tags, string.sub(own, i, i + 7) .. id)
  end
  change_count(indexed, -1)
end

