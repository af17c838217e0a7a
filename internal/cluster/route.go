package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"keel/internal/fault"
	"keel/internal/lang"
)

// A request is a call of a route, with its arguments after the context.
type request struct {
	Route     string            `json:"route"`
	Arguments []json.RawMessage `json:"arguments"`
}

// A response is what it returned. One with a lock says that its node no longer has that.
type response struct {
	Results []json.RawMessage `json:"results,omitempty"`
	Error   string            `json:"error,omitempty"`
	Kind    fault.Kind        `json:"kind,omitempty"`
	Lock    string            `json:"lock,omitempty"`
}

// Route returns a function like f that runs where the lock is that it needs: if f fails with [Elsewhere], the
// holder runs its own f instead. So f must do nothing before it has its lock. It takes a context and returns an
// error last, and all else must survive JSON. Of the holder's error, only the text and the [fault.Kind] come back.
func Route[F any](n *Node, name string, f F) F {
	if n == nil {
		return f
	}
	local := reflect.ValueOf(f)
	n.routes[name] = local
	return reflect.MakeFunc(local.Type(), func(arguments []reflect.Value) []reflect.Value {
		ctx := arguments[0].Interface().(context.Context)
		for tries := 0; ; tries++ {
			results := local.Call(arguments)
			elsewhere, is := errors.AsType[Elsewhere](errorIn(results))
			if !is {
				return results
			}
			answer, err := n.ask(ctx, elsewhere.Lock, request{name, encode(arguments[1:])}, tries)
			if err != nil || answer.Lock == "" {
				return answer.returns(local.Type(), err)
			}
		}
	}).Interface().(F)
}

// perform runs another node's request.
func (n *Node) perform(ctx context.Context, r request) response {
	local, known := n.routes[r.Route]
	if !known || local.Type().NumIn() != 1+len(r.Arguments) {
		return failure(fault.Unavailable.Mark(lang.Errorf("The node %s runs another release, and cannot do that; try again once all are upgraded.", n.Name)))
	}
	arguments := []reflect.Value{reflect.ValueOf(ctx)}
	for i, text := range r.Arguments {
		argument := reflect.New(local.Type().In(1 + i))
		if err := json.Unmarshal(text, argument.Interface()); err != nil {
			return failure(err)
		}
		arguments = append(arguments, argument.Elem())
	}
	results := local.Call(arguments)
	answer := failure(errorIn(results))
	answer.Results = encode(results[:len(results)-1])
	return answer
}

func failure(err error) response {
	if err == nil {
		return response{}
	} else if errors.Is(err, context.Canceled) {
		err = cutOff()
	}
	elsewhere, _ := errors.AsType[Elsewhere](err)
	return response{Error: err.Error(), Kind: fault.KindOf(err), Lock: elsewhere.Lock}
}

// returns gives the results of a function of some type, or else those of a failure to get any.
func (r response) returns(function reflect.Type, err error) (results []reflect.Value) {
	if err == nil && r.Error != "" {
		err = r.Kind.Mark(errors.New(r.Error))
	}
	for i := range function.NumOut() - 1 {
		result := reflect.New(function.Out(i))
		if results = append(results, result.Elem()); i < len(r.Results) {
			err = errors.Join(err, json.Unmarshal(r.Results[i], result.Interface()))
		}
	}
	return append(results, reflect.ValueOf(&err).Elem())
}

func errorIn(results []reflect.Value) error {
	err, _ := reflect.TypeAssert[error](results[len(results)-1])
	return err
}

func encode(values []reflect.Value) (texts []json.RawMessage) {
	for _, value := range values {
		text, _ := json.Marshal(value.Interface()) // A route's are plain data.
		texts = append(texts, text)
	}
	return texts
}
