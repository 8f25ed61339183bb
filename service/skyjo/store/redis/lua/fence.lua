-- A write for WAIT to wait for. A replica that has it has all that came before.
return redis.call('SET', KEYS[1], '', 'PX', 1)
