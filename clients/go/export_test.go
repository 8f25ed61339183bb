package skyjo

import "time"

// SetMaxSilence applies to the sessions that are opened afterwards.
func SetMaxSilence(c *Client, silence time.Duration) {
	c.sessions.maxSilence = silence
}

// SetLastID applies to the session that is open.
func SetLastID(c *Client, id int32) {
	s := c.sessions.current(c.conn)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastID = id
}

// Unsent counts the calls and cancels that wait to be sent.
func Unsent(c *Client) int {
	s := c.sessions.current(c.conn)
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.outbox)
}
