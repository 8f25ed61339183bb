// Package skyjo is a client for the Skyjo game server. It adds to the generated stubs a credential,
// safe retries, watches that resume by themselves, and errors that carry the server's reason.
package skyjo

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

// Client calls one server with one credential, and is safe for concurrent use.
//
// It has every method of [skyjov1.GameServiceClient]. [Client.WatchGame], [Client.WatchResults] and
// [Client.WatchTurns] return iterators in place of streams. A call fails with an [*Error], or with its context's error.
type Client struct {
	skyjov1.GameServiceClient
	conn *grpc.ClientConn
	settings
}

type settings struct {
	timeout        time.Duration
	attemptTimeout time.Duration
	dialOptions    []grpc.DialOption
	onReconnecting func(error)
	onReconnected  func()
	sessions       *sessions // nil without WithSession
}

// An Option changes a default of [NewClient].
type Option func(*settings)

// WithTLS encrypts the connection. A nil config trusts the system's authorities; set RootCAs for your own.
func WithTLS(config *tls.Config) Option {
	return WithDialOptions(grpc.WithTransportCredentials(credentials.NewTLS(config)))
}

// Forever is a value for [WithTimeout] that makes calls and watches wait through an outage of any length.
const Forever time.Duration = math.MaxInt64

// WithTimeout bounds a call with all its retries, and the time that a watch takes to reconnect.
// The default is 30 s.
func WithTimeout(timeout time.Duration) Option {
	return func(s *settings) { s.timeout = timeout }
}

// WithAttemptTimeout sets how long one attempt waits for its answer. The default is 10 s.
func WithAttemptTimeout(timeout time.Duration) Option {
	return func(s *settings) { s.attemptTimeout = timeout }
}

// WithOnReconnecting calls listener with an [*Error] when a watch loses its stream and will try again.
func WithOnReconnecting(listener func(error)) Option {
	return func(s *settings) { s.onReconnecting = listener }
}

// WithOnReconnected calls listener when such a watch is back, possibly from another goroutine.
func WithOnReconnected(listener func()) Option {
	return func(s *settings) { s.onReconnected = listener }
}

// WithSession sends moves, GetGame and the watches of games through one stream, which costs the server less.
// Results, errors, retries and resuming stay the same. It needs a server of release 1.1 or later.
func WithSession() Option {
	return func(s *settings) { s.sessions = &sessions{maxSilence: maxSilence} }
}

// WithDialOptions passes options on to gRPC, such as for tracing or load balancing.
func WithDialOptions(options ...grpc.DialOption) Option {
	return func(s *settings) { s.dialOptions = append(s.dialOptions, options...) }
}

// NewClient returns a client for a target such as "localhost:50051". It connects on the first call.
//
// The credential is an API key, a read-only key, a seat token or a spectator token,
// or empty for a server without keys.
func NewClient(target, credential string, options ...Option) (*Client, error) {
	credential = strings.TrimSpace(credential)
	if strings.ContainsFunc(credential, func(r rune) bool { return r < '!' || r > '~' }) {
		return nil, errors.New("skyjo: the credential must be printable ASCII, without spaces")
	}
	c := &Client{settings: settings{timeout: 30 * time.Second, attemptTimeout: 10 * time.Second}}
	c.dialOptions = []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithPerRPCCredentials(bearer(credential)),
		grpc.WithChainUnaryInterceptor(c.call),
		// The record of a long game can be more than gRPC's 4 MiB.
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(128 << 20)),
		// A retry policy from DNS could repeat what is not safe to repeat.
		grpc.WithDisableServiceConfig(),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}),
		// By default gRPC would wait up to two minutes to find that the server is back.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: firstPause, Multiplier: 2, Jitter: 0.2, MaxDelay: longestPause},
			MinConnectTimeout: 10 * time.Second,
		}),
	}
	for _, option := range options {
		option(&c.settings)
	}
	if c.timeout <= 0 || c.attemptTimeout <= 0 {
		return nil, errors.New("skyjo: a timeout must be above zero")
	}
	if c.sessions != nil {
		c.dialOptions = append(c.dialOptions,
			grpc.WithChainUnaryInterceptor(c.sessions.interceptCall),
			grpc.WithChainStreamInterceptor(c.sessions.interceptStream))
	}
	conn, err := grpc.NewClient(target, c.dialOptions...)
	if err != nil {
		return nil, fmt.Errorf("skyjo: %w", err)
	}
	c.conn, c.GameServiceClient = conn, skyjov1.NewGameServiceClient(conn)
	return c, nil
}

// Close ends the connection, and with it all calls and watches.
func (c *Client) Close() error {
	return c.conn.Close()
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	if b == "" {
		return nil, nil
	}
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return false }
