-- Names the commands that the user's ACL forbids, and those that this Redis does not have.
local key = KEYS[1]
local needed = {
  { 'DEL', key }, { 'EVAL', '', 0 }, { 'EVALSHA', '', 0 }, { 'EXISTS', key }, { 'GET', key },
  { 'GETRANGE', key, 0, 0 }, { 'HGET', key, '' }, { 'HSET', key, '', '' }, { 'LLEN', key }, { 'LRANGE', key, 0, 0 },
  { 'PEXPIRE', key, 0 }, { 'PING' }, { 'PUBLISH', key, '' }, { 'RPUSH', key, '' }, { 'SET', key, '' },
  { 'SUBSCRIBE', key }, { 'TIME' }, { 'UNLINK', key }, { 'UNSUBSCRIBE', key }, { 'XADD', key, '*', '', '' },
  { 'XDEL', key, 0 }, { 'XINFO', 'STREAM', key }, { 'XRANGE', key, '-', '+' }, { 'ZADD', key, 0, '' },
  { 'ZRANGE', key, 0, 0 }, { 'ZREM', key, '' }, { 'ZSCORE', key, '' },
}
if ARGV[1] == '1' then
  table.insert(needed, { 'WAIT', 1, 0 })
end
if ARGV[2] == 'cluster' then
  table.insert(needed, { 'ASKING' })
end

local forbidden, missing = {}, {}
for _, command in ipairs(needed) do
  local is_known, is_allowed = pcall(redis.acl_check_cmd, unpack(command))
  if not is_known then
    table.insert(missing, command[1])
  elseif not is_allowed then
    table.insert(forbidden, command[1])
  end
end
return { forbidden, missing }
