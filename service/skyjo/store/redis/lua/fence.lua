-- A dummy write, for WAIT. A replica that has it also has every earlier write.
return redis.call('SET', KEYS[1], '')
