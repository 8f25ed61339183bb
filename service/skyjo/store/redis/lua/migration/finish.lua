-- Puts the rewritten results in place of the old ones, and writes the version. Returns 0 while some are left to do.
local old, version = unpack(KEYS, 2)

if redis.call('EXISTS', version) == 1 then
  return 1
end
if redis.call('EXISTS', old) == 1 and redis.call('XRANGE', old, '(' .. feed_id('last-generated-id'), '+', 'COUNT', 1)[1] then
  return 0
end
if redis.call('EXISTS', feed) == 1 then
  redis.call('UNLINK', old) -- RENAME would free it too, but would hold Redis up meanwhile.
  redis.call('RENAME', feed, old)
end
redis.call('SET', version, ARGV[1])
return 1
