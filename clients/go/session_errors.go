package skyjo

import (
	"fmt"
	"io"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"

	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

// errFellBehind follows the queued updates of a watch that was cancelled because it was not being read.
var errFellBehind = status.Error(codes.Canceled, "the watch was not being read")

func tooLargeError() error {
	return endError(&skyjov1.Reply_End{
		Code:    int32(codes.ResourceExhausted),
		Reason:  "REQUEST_TOO_LARGE",
		Message: fmt.Sprintf("A request may have up to %d bytes.", maxMessageBytes),
	})
}

// endError returns what the call would have ended with on its own.
func endError(end *skyjov1.Reply_End) error {
	if end.GetCode() == 0 {
		return io.EOF
	}
	details := []protoadapt.MessageV1{
		&errdetails.ErrorInfo{Reason: end.GetReason(), Domain: "skyjo", Metadata: end.GetMetadata()},
	}
	if end.GetRetryDelay() != nil {
		details = append(details, &errdetails.RetryInfo{RetryDelay: end.GetRetryDelay()})
	}
	s, err := status.New(codes.Code(end.GetCode()), end.GetMessage()).WithDetails(details...)
	if err != nil {
		return err
	}
	return s.Err()
}

// sessionError returns what the end of a whole session means for each of its open calls.
func sessionError(err error) error {
	switch cause := newError(err); {
	case err == io.EOF:
		return errEndedEarly
	case cause.Code == codes.Unimplemented:
		return status.Error(cause.Code,
			"the server has no sessions: upgrade it, or leave out WithSession. It said: "+cause.Message)
	case cause.Reason != "" && cause.Code != codes.Unavailable && !cause.isPushback():
		// The reason is not about any one call.
		return status.Errorf(codes.Unavailable, "the session has ended: %s: %s", cause.Reason, cause.Message)
	default:
		return err
	}
}
