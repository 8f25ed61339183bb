package skyjo

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

var (
	errNoAnswer   = status.Error(codes.DeadlineExceeded, "the server did not answer in time")
	errEndedEarly = status.Error(codes.Unavailable, "the stream ended early")
)

// Error is a call that the server refused, or that did not get through.
type Error struct {
	// Code is the gRPC status.
	Code codes.Code
	// Reason is for programs, such as "NOT_YOUR_TURN". It is empty if the server gave no answer.
	Reason string
	// Message is for people.
	Message string
	// Metadata has the details of the reason, such as the "field" of an INVALID_FIELD.
	Metadata map[string]string

	status     *status.Status
	retryAfter *time.Duration
	isLocal    bool // not from gRPC, but from an interceptor of the caller's
}

func (e *Error) Error() string {
	return fmt.Sprintf("skyjo: %s: %s", cmp.Or(e.Reason, e.Code.String()), e.Message)
}

// RetryAfter returns the pause that the server asked for, or 0.
func (e *Error) RetryAfter() time.Duration {
	if e.retryAfter == nil {
		return 0
	}
	return *e.retryAfter
}

// GRPCStatus lets [status.Code] and [status.FromError] read the error.
func (e *Error) GRPCStatus() *status.Status {
	return e.status
}

// Reason returns the reason of the [*Error] in err's chain, or "" if there is none.
func Reason(err error) string {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Reason
	}
	return ""
}

func newError(err error) *Error {
	s, isStatus := status.FromError(err)
	e := &Error{Code: s.Code(), Message: s.Message(), status: s, isLocal: !isStatus}
	for _, detail := range s.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			e.Reason, e.Metadata = detail.GetReason(), detail.GetMetadata()
		case *errdetails.RetryInfo:
			e.retryAfter = new(detail.GetRetryDelay().AsDuration())
		}
	}
	return e
}

// isPushback reports whether the server changed nothing, and asks for the call again later.
func (e *Error) isPushback() bool {
	return e.Code == codes.ResourceExhausted && e.retryAfter != nil
}

// isOutage reports whether the answer is missing, so that the call may or may not have taken effect.
// gRPC keeps only the text of what went wrong with a connection.
func (e *Error) isOutage() bool {
	switch e.Code {
	case codes.Unavailable:
		return !strings.Contains(e.Message, "tls: failed to verify certificate")
	case codes.DeadlineExceeded, codes.Canceled:
		return true
	case codes.Internal, codes.Unknown:
		// A proxy reset the stream, or ended it without a status. The server's own errors have a reason,
		// and those of gRPC's encoding have this prefix.
		return e.Reason == "" && !e.isLocal && !strings.HasPrefix(e.Message, "grpc: ")
	default:
		return false
	}
}
