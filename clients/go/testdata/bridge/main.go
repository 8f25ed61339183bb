// The bridge that tests/clients/bridge.py describes: it makes the calls of the shared tests with this client.
package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"log"
	"os"
	"reflect"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"example.com/skyjo"
	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

type command struct {
	ID, Target int
	Method     string
	Values     []json.RawMessage
	Options    options
}

type options struct {
	Credential, CA                string
	TLS, Session                  bool
	TimeoutMs, AttemptTimeoutMs   float64
	OnReconnecting, OnReconnected *struct{ Listener int }
	Level                         skyjov1.BotLevel
	AtVersion                     *int32
}

type message struct {
	Type  protoreflect.FullName `json:"type"`
	Bytes []byte                `json:"bytes"`
}

type watch struct {
	next         func() (message, err reflect.Value, ok bool)
	stop, cancel func()
}

type object = map[string]any

var (
	objects sync.Map // Each client, seat and watch, by the id of the command that made it.
	closed  sync.Map // The clients that are closed.
	output  sync.Mutex
)

func main() {
	commands := json.NewDecoder(os.Stdin)
	commands.DisallowUnknownFields()
	for {
		var c command
		if err := commands.Decode(&c); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		go func() {
			value, err := c.run()
			answer(c.ID, value, err)
		}()
	}
}

func (c command) run() (any, error) {
	if c.Target == 0 {
		return connect(decode(c.Values[0]).(string), c.Options)
	}
	target, _ := objects.Load(c.Target)
	if w, ok := target.(*watch); ok {
		return w.do(c.Method)
	}

	name := strings.ToUpper(c.Method[:1]) + c.Method[1:]
	if name == "Close" {
		// The tests may close a client twice, which is an error in Go.
		if _, again := closed.Swap(target, true); again {
			return nil, nil
		}
	}
	var values []reflect.Value
	for _, value := range c.Values {
		values = append(values, reflect.ValueOf(decode(value)))
	}
	if name == "Suggest" {
		values = append(values, reflect.ValueOf(c.Options.Level))
	}
	if c.Options.AtVersion != nil {
		name, values = name+"At", append(values, reflect.ValueOf(*c.Options.AtVersion))
	}
	method := reflect.ValueOf(target).MethodByName(name)
	if !method.IsValid() {
		return nil, fmt.Errorf("there is no method %s", name)
	}
	return call(method, values)
}

// call gives a method its context if it takes one, and turns an iterator into a watch.
func call(method reflect.Value, values []reflect.Value) (any, error) {
	ctx, cancel := context.WithCancel(context.Background())
	if kind := method.Type(); kind.NumIn() > 0 && kind.In(0) == reflect.TypeFor[context.Context]() {
		values = append([]reflect.Value{reflect.ValueOf(ctx)}, values...)
	}
	results := method.Call(values)
	if results[0].Kind() == reflect.Func {
		next, stop := iter.Pull2(results[0].Seq2())
		return &watch{next, stop, cancel}, nil
	}
	cancel()
	err, _ := results[len(results)-1].Interface().(error)
	return results[0].Interface(), err
}

func (w *watch) do(method string) (any, error) {
	switch method {
	case "cancel":
		w.cancel()
	case "return":
		w.stop()
	default:
		message, failure, ok := w.next()
		if ok && failure.Interface() != context.Canceled {
			err, _ := failure.Interface().(error)
			return message.Interface(), err
		}
	}
	return nil, nil
}

func connect(address string, o options) (*skyjo.Client, error) {
	var chosen []skyjo.Option
	choose := func(isWanted bool, option skyjo.Option) {
		if isWanted {
			chosen = append(chosen, option)
		}
	}
	authorities := x509.NewCertPool()
	authorities.AppendCertsFromPEM([]byte(o.CA))
	choose(o.TLS, skyjo.WithTLS(nil))
	choose(o.CA != "", skyjo.WithTLS(&tls.Config{RootCAs: authorities}))
	choose(o.Session, skyjo.WithSession())
	choose(o.TimeoutMs > 0, skyjo.WithTimeout(duration(o.TimeoutMs)))
	choose(o.AttemptTimeoutMs > 0, skyjo.WithAttemptTimeout(duration(o.AttemptTimeoutMs)))
	choose(o.OnReconnecting != nil, skyjo.WithOnReconnecting(func(err error) { answer(o.OnReconnecting.Listener, nil, err) }))
	choose(o.OnReconnected != nil, skyjo.WithOnReconnected(func() { answer(o.OnReconnected.Listener, nil, nil) }))
	return skyjo.NewClient(address, o.Credential, chosen...)
}

func duration(milliseconds float64) time.Duration {
	if milliseconds >= float64(skyjo.Forever.Milliseconds()) {
		return skyjo.Forever
	}
	return time.Duration(milliseconds * float64(time.Millisecond))
}

// decode returns a message or a string. A null is the empty string.
func decode(value json.RawMessage) any {
	if !bytes.HasPrefix(value, []byte("{")) {
		var text string
		check(json.Unmarshal(value, &text))
		return text
	}
	var m message
	check(json.Unmarshal(value, &m))
	kind, err := protoregistry.GlobalTypes.FindMessageByName(m.Type)
	check(err)
	decoded := kind.New().Interface()
	check(proto.Unmarshal(m.Bytes, decoded))
	return decoded
}

func answer(id int, value any, err error) {
	reply := object{"id": id}
	if failure, ok := errors.AsType[*skyjo.Error](err); ok {
		reply["refused"] = object{
			"status": failure.Code, "message": failure.Message, "reason": failure.Reason,
			"metadata": failure.Metadata, "retryAfterMs": failure.RetryAfter().Seconds() * 1000,
		}
	} else if err != nil {
		reply["thrown"] = err.Error()
	} else if m, ok := value.(proto.Message); ok {
		content, err := proto.Marshal(m)
		check(err)
		reply["value"] = message{proto.MessageName(m), content}
	} else if value != nil {
		objects.Store(id, value)
		reply["value"] = object{"object": id}
	}
	output.Lock()
	defer output.Unlock()
	check(json.NewEncoder(os.Stdout).Encode(reply))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
