package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

// statusClientGone only shows in the metrics, for nobody is left to read it. The number is nginx's.
const statusClientGone = 499

// endpoint returns a value to be sent as JSON.
type endpoint func(*http.Request) (any, error)

// refusal is an error with a status other than the 400 of all bad input.
type refusal struct {
	error
	status int
}

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

func statusOf(err error) int {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.status
	}
	if input.IsBad(err) {
		return http.StatusBadRequest
	}
	return failureStatus(err)
}

// failureStatus is for an error that is not the request's fault.
func failureStatus(err error) int {
	switch {
	case errors.Is(err, context.Canceled):
		return statusClientGone
	case errors.Is(err, context.DeadlineExceeded):
		return http.StatusGatewayTimeout
	}
	return http.StatusInternalServerError
}

func (s *Server) handle(e endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		began, status := time.Now(), http.StatusOK
		ctx, cancel := context.WithTimeout(r.Context(), thinkTimeout)
		defer cancel()
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		value, err := e(r.WithContext(ctx))
		if err == nil {
			err = writeJSON(w, status, value)
		}
		if err != nil {
			status = writeError(w, err)
		}
		// The pattern stands for the path, which would give a table's ID away.
		s.metrics.observe(r.Pattern, status, time.Since(began))
		if status >= http.StatusInternalServerError {
			s.log.Error("request failed", "route", r.Pattern, "error", err)
		} else {
			s.log.Debug("request", "route", r.Pattern, "status", status, "took", time.Since(began))
		}
	}
}

// writeJSON writes nothing if it fails.
func writeJSON(w http.ResponseWriter, status int, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // a client that has left needs no answer
	return nil
}

func writeError(w http.ResponseWriter, err error) (status int) {
	status, text := statusOf(err), err.Error()
	if status >= http.StatusInternalServerError { // it may quote what a program printed
		text = "the server could not answer; its log says why"
	}
	_ = writeJSON(w, status, map[string]string{"error": text}) // any string can be written
	return status
}

// withBody makes an endpoint of a function that takes the request's JSON.
func withBody[In, Out any](f func(*http.Request, In) (Out, error)) endpoint {
	return func(r *http.Request) (any, error) {
		data, err := io.ReadAll(r.Body)
		switch {
		case errors.As(err, new(*http.MaxBytesError)):
			return nil, refuse(http.StatusRequestEntityTooLarge, "the request is over the limit of %d bytes", maxBodyBytes)
		case errors.Is(err, os.ErrDeadlineExceeded):
			return nil, refuse(http.StatusRequestTimeout, "the request took too long to arrive")
		case err != nil:
			return nil, input.Errorf("the request broke off: %w", err)
		}
		var in In
		if err := decodeBody(data, &in); err != nil {
			return nil, err
		}
		return f(r, in)
	}
}

// decodeBody reads one JSON object that has no other fields than dst's.
func decodeBody(data []byte, dst any) error {
	data = textfile.Decode(data)
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		return input.Errorf("the request is not valid JSON at byte %d: %w", bad.Offset, textfile.Explain(data, bad))
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	err := d.Decode(dst)
	if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if bad.Field == "" {
			return input.Errorf("the request must be a JSON object")
		}
		kinds := map[reflect.Kind]string{reflect.String: "a string", reflect.Int: "a whole number", reflect.Slice: "a list", reflect.Map: "an object"}
		return input.Errorf("%s has a JSON %.30s where it needs %s", bad.Field, bad.Value, kinds[bad.Type.Kind()])
	}
	if err != nil {
		var names []string
		for f := range reflect.TypeOf(dst).Elem().Fields() {
			names = append(names, strings.TrimSuffix(f.Tag.Get("json"), ",omitempty"))
		}
		return input.Errorf("%.100s; the request takes %s", strings.TrimPrefix(err.Error(), "json: "), strings.Join(names, ", "))
	}
	return nil
}

// typedValue is any JSON value as a person would type it, so that 3 and "3" read alike.
type typedValue string

func (v *typedValue) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(v)) != nil {
		*v = typedValue(data)
	}
	return nil
}

type ruleValues map[string]typedValue

func (values ruleValues) typed() env.Rules {
	rules := env.Rules{}
	for key, value := range values {
		rules[key] = string(value)
	}
	return rules
}
