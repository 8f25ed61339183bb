-- Returns the games that the index lacks, and takes out of it those that release 1.0 has retired.
local tags, indexed, unretired = unpack(KEYS)
local requests_prefix = ARGV[1]

local untagged, tags_by_id, count = {}, {}, 0
for _, id in ipairs(redis.call('ZRANGE', unretired, 0, -1)) do
  tags_by_id[id] = tags_of(requests_prefix .. id)
  if tags_by_id[id] then
    count = count + 1
  else
    table.insert(untagged, id)
  end
end

local too_many = (redis.call('GET', indexed) or 0) - count
if too_many ~= 0 then
  for _, member in ipairs(redis.call('ZRANGE', tags, 0, -1)) do
    if not string.find(tags_by_id[string.sub(member, 9)] or '', string.sub(member, 1, 8), 1, true) then
      redis.call('ZREM', tags, member)
    end
  end
  change_count(indexed, -too_many)
end
return untagged
