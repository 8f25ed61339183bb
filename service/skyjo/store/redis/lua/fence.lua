-- Writes something for WAIT to wait for. A Redis replica that has this also has every earlier write.
return redis.call('SET', KEYS[1], '')
