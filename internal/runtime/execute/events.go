package execute

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/frame"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/upstream"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/phrase"
)

// usualSentinel ends the streams of many APIs whose specs do not say so.
const usualSentinel = "[DONE]"

// isStream reports whether the answer to an ordinary call is a stream.
func (e *requests) isStream(response *upstream.Response, args *tree.Node) bool {
	return e.tool.HTTP.Stream.IsAskedFor(args) || model.FramingOf(response.Header.Get("Content-Type")) != ""
}

// framingOf returns how to read an answer as events, or "" if it cannot be.
// Servers often label a stream as plain JSON or text, and then the plan knows better.
func (e *requests) framingOf(response *upstream.Response) model.Framing {
	var planned model.Framing
	if stream := e.tool.HTTP.Stream; stream != nil {
		planned = stream.Framing
	}
	labelled := model.FramingOf(response.Header.Get("Content-Type"))
	media := response.Media()
	switch {
	case labelled != "":
		return labelled
	case media == "text/html":
		return ""
	case httpsyntax.IsJSON(media) && planned == model.JSONLines:
		// This reads lines too, and also one value that has several.
		return model.JSONValues
	case planned != "":
		return planned
	case httpsyntax.IsJSON(media) || media == "":
		return model.JSONValues
	case httpsyntax.IsText(media):
		return model.TextLines
	}
	return ""
}

// An eventReader reads the events of one answer.
type eventReader struct {
	frames *frame.Reader
	isText bool
}

func (e *requests) newEventReader(source io.Reader, framing model.Framing) eventReader {
	plan := cmp.Or(e.tool.HTTP.Stream, &model.Stream{})
	frames := frame.NewReader(source, framing, e.client.Limit())
	frames.Sentinel = plan.Sentinel
	if framing == model.ServerSent {
		frames.Sentinel = cmp.Or(plan.Sentinel, usualSentinel)
	}
	return eventReader{frames: frames, isText: framing == model.TextLines || framing == model.ServerSent && plan.IsText}
}

// next returns the next event, or io.EOF at the end of the stream or at its sentinel.
func (r eventReader) next() (pipe.Event, error) {
	event, err := r.frames.Next()
	if err != nil {
		return pipe.Event{}, err
	}
	if r.frames.Sentinel != "" && string(event.Data) == r.frames.Sentinel {
		return pipe.Event{}, io.EOF
	}
	return pipe.Event{Name: event.Name, ID: event.ID, Value: upstream.EventValue(event.Data, r.isText)}, nil
}

// stream passes each event to the caller and keeps none. It returns {"events": COUNT}.
func (r pipedRun) stream(ctx context.Context, response *upstream.Response) (*tree.Node, error) {
	framing := r.framingOf(response)
	if framing == "" {
		const format = "the API answered %d with %s, which is not a stream of events"
		failure := problem.Errorf(problem.UpstreamFailed, format, response.Status, phrase.Clip(response.Media(), 100))
		failure.UpstreamStatus = response.Status
		return nil, failure
	}
	events := r.newEventReader(response.Content, framing)
	for count := int64(0); ; count++ {
		event, err := events.next()
		// Events that have come but were not yet read would outlast a cancellation.
		err = cmp.Or(err, ctx.Err())
		if frame.IsEnd(err) {
			return streamSummary(count), nil
		}
		if err != nil {
			return nil, r.brokeOff(ctx, response, err)
		}
		if framing == model.Watch {
			if err := failureOfWatch(response, event.Value); err != nil {
				return nil, err
			}
		}
		err = r.emit(ctx, event)
		if errors.Is(err, pipe.ErrLeft) {
			return streamSummary(count + 1), nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func streamSummary(count int64) *tree.Node {
	return tree.NewObject().Add("events", tree.NewInt64(count))
}

func (r pipedRun) emit(ctx context.Context, event pipe.Event) error {
	watchdog := pipe.WatchdogOf(ctx)
	watchdog.Pause()
	defer watchdog.Resume()
	return r.ends.Emit(event)
}

// failureOfWatch returns the error that an event of the type ERROR stands for, or nil.
// Its object is a Status, whose code 410 tells a client to list again.
func failureOfWatch(response *upstream.Response, value []byte) error {
	if !bytes.Contains(value, []byte(`"type":"ERROR"`)) {
		return nil
	}
	event, _ := tree.ParseBytes(value)
	if event.Get("type").Str() != "ERROR" {
		return nil
	}
	status := cmp.Or(event.Get("object"), event)
	failure := FailureInStream(response, status.JSON())
	if code, ok := status.Get("code").Int(); ok {
		failure.UpstreamStatus = code
	}
	return failure
}

// FailureInStream returns the error for an event with which an API says that it has failed.
func FailureInStream(response *upstream.Response, payload []byte) *problem.Error {
	said := response.WithBody(payload)
	failure := problem.Errorf(problem.UpstreamFailed, "the API ended the stream with an error: %s", said.Explanation())
	failure.UpstreamStatus = response.Status
	failure.Body.Text, failure.Body.IsCut = said.KeptBody()
	return failure
}

// collect reads the answer to an ordinary call, and lets the caller listen to its events meanwhile.
func (r pipedRun) collect(ctx context.Context, response *upstream.Response) (refusal error) {
	response.Collect(r.client.Limit(), func(source io.Reader) (goOn bool) {
		framing := r.framingOf(response)
		if framing == "" {
			return true
		}
		events := r.newEventReader(source, framing)
		for {
			event, err := events.next()
			if err != nil {
				// What is no event is still part of the result, and a failure to read shows again.
				return true
			}
			err = r.emit(ctx, event)
			if errors.Is(err, pipe.ErrLeft) {
				return true
			}
			if err != nil {
				refusal = err
				return false
			}
		}
	})
	return refusal
}

// keepWholeEvents makes a success of a stream that the time or the size limit has ended.
func (e *requests) keepWholeEvents(ctx context.Context, response *upstream.Response) {
	isTooLarge := errors.As(response.Unread, new(upstream.TooLargeError))
	_, isSilent := errors.AsType[problem.Silence](context.Cause(ctx))
	isLate := isSilent || errors.Is(ctx.Err(), context.DeadlineExceeded)
	framing := e.framingOf(response)
	if !isTooLarge && !isLate || framing == "" {
		return
	}
	count, length := wholeEvents(response.Body, framing, response.Unread)
	rest := bytes.TrimSpace(response.Body[length:])
	isInValue := len(rest) > 0 && (rest[0] == '{' || rest[0] == '[')
	if count == 0 && (isInValue || isTooLarge) {
		// This may be no stream at all, but one value that did not come whole.
		return
	}
	limit := "its time was up"
	if isTooLarge {
		limit = fmt.Sprintf("it reached the limit of %d bytes", e.client.Limit())
	}
	response.Ended = &upstream.Ending{
		Failure: e.unread(ctx, response),
		Note: fmt.Sprintf("The stream was still open when %s. The result has the %s that had come by then.",
			limit, phrase.Count(count, "whole event")),
	}
	response.Ended.Failure.UpstreamStatus = response.Status
	response.Body = response.Body[:length]
	response.Unread = nil
}

// wholeEvents measures the events in the start of a stream, which broke off for a cause.
func wholeEvents(start []byte, framing model.Framing, cause error) (count int, length int64) {
	frames := frame.NewReader(io.MultiReader(bytes.NewReader(start), broken{cause}), framing, len(start))
	for {
		if _, err := frames.Next(); err != nil {
			return count, frames.Whole()
		}
		count++
	}
}

// broken is a reader that only fails.
type broken struct{ err error }

func (b broken) Read([]byte) (int, error) { return 0, b.err }
