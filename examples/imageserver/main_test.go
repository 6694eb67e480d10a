package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/color/palette"
	"image/gif"
	"image/png"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/examples/imageserver/images"
	"github.com/toolc/toolc/jobs"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// smallGIF returns an image of 3 × 2 pixels.
func smallGIF(t *testing.T) []byte {
	var encoded bytes.Buffer
	must(t, gif.Encode(&encoded, image.NewPaletted(image.Rect(0, 0, 3, 2), palette.Plan9), nil))
	return encoded.Bytes()
}

// A job's method is plain Go, so this test needs no engine.
func TestPng(t *testing.T) {
	tests := []struct {
		name      string
		content   []byte
		maxPixels int
		wantCode  string
	}{
		{"an image at the limit", smallGIF(t), 6, ""},
		{"too many pixels", smallGIF(t), 5, toolc.CodeFileTooLarge},
		{"an image that breaks off", smallGIF(t)[:790], 6, toolc.CodeFileUnsupported},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var result bytes.Buffer
			job := &toolc.Job{
				Files:     []toolc.InputFile{{Name: "a.gif", ReadSeeker: bytes.NewReader(test.content)}},
				MaxPixels: test.maxPixels,
				Progress:  func(float64, string) {},
				Create:    func(string, string) (io.Writer, error) { return &result, nil },
			}
			out, err := tools{}.Png(t.Context(), images.PngInput{Format: "png"}, job)
			if test.wantCode != "" {
				if failure, ok := errors.AsType[*toolc.Error](err); !ok || failure.Code != test.wantCode {
					t.Errorf("got %v, want %s", err, test.wantCode)
				}
				return
			}
			must(t, err)
			_, err = png.Decode(&result)
			if err != nil || out != (images.PngOutput{Width: 3, Height: 2}) {
				t.Errorf("got %v, %v", out, err)
			}
		})
	}
}

func TestSlowReportsItsProgress(t *testing.T) {
	var reported []float64
	job := &toolc.Job{Progress: func(percent float64, _ string) { reported = append(reported, percent) }}
	_, err := tools{}.Slow(t.Context(), images.SlowInput{Seconds: new(0.0)}, job)
	if err != nil || len(reported) != 10 || reported[9] != 100 {
		t.Errorf("got %v, %v", reported, err)
	}
}

func TestTheServerConvertsAnUpload(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- run(ctx, listener, jobs.Config{Dir: t.TempDir()}) }()
	defer func() {
		stop()
		must(t, <-stopped)
	}()

	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("file", "a.gif")
	must(t, err)
	_, err = part.Write(smallGIF(t))
	must(t, errors.Join(err, form.WriteField("wait_ms", "60000"), form.Close()))
	base := "http://" + listener.Addr().String()
	answer, err := http.Post(base+"/api/v1/tools/png/run", form.FormDataContentType(), &body)
	must(t, err)
	defer answer.Body.Close()
	var run struct {
		Result struct{ Files []struct{ Name, URL string } }
	}
	must(t, json.NewDecoder(answer.Body).Decode(&run))
	if len(run.Result.Files) != 1 || run.Result.Files[0].Name != "a.png" {
		t.Fatalf("got %d %v", answer.StatusCode, run)
	}

	file, err := http.Get(base + run.Result.Files[0].URL)
	must(t, err)
	defer file.Body.Close()
	_, err = png.Decode(file.Body)
	must(t, err)
}
