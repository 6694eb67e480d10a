package main

import (
	"context"
	"fmt"
	"image"
	_ "image/gif"
	_ "image/jpeg"
	"image/png"
	"io"
	"path"
	"strings"
	"time"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/examples/imageserver/images"
)

// tools implements images.JobHandler.
type tools struct{}

func (tools) Png(_ context.Context, in images.PngInput, job *toolc.Job) (images.PngOutput, error) {
	source := job.Files[0]
	job.Progress(10, "Reading the image")
	picture, err := decode(source, job.MaxPixels)
	if err != nil {
		return images.PngOutput{}, err
	}

	job.Progress(50, "Writing the PNG")
	name := strings.TrimSuffix(source.Name, path.Ext(source.Name)) + "." + in.Format
	result, err := job.Create(name, "image/png")
	if err != nil {
		return images.PngOutput{}, err
	}
	size := picture.Bounds().Size()
	return images.PngOutput{Width: int64(size.X), Height: int64(size.Y)}, png.Encode(result, picture)
}

// decode reads an image's size before its pixels, because a small file can unpack to gigabytes.
func decode(source toolc.InputFile, maxPixels int) (image.Image, error) {
	header, _, err := image.DecodeConfig(source)
	if err != nil {
		return nil, unreadable(source, err)
	}
	if header.Height > 0 && header.Width > maxPixels/header.Height {
		const format = "%s has %d × %d pixels, and may have %d"
		detail := fmt.Sprintf(format, source.Name, header.Width, header.Height, maxPixels)
		return nil, &toolc.Error{Code: toolc.CodeFileTooLarge, Detail: detail}
	}
	if _, err := source.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(source)
	if err != nil {
		return nil, unreadable(source, err)
	}
	return picture, nil
}

func unreadable(source toolc.InputFile, cause error) error {
	detail := fmt.Sprintf("%s starts as %s does, but cannot be read: %v", source.Name, source.MIME, cause)
	return &toolc.Error{Code: toolc.CodeFileUnsupported, Detail: detail}
}

func (tools) Slow(ctx context.Context, in images.SlowInput, job *toolc.Job) (images.SlowOutput, error) {
	const steps = 10
	seconds := 3.0
	if in.Seconds != nil {
		seconds = *in.Seconds
	}
	for step := 1; step <= steps; step++ {
		select {
		case <-time.After(time.Duration(seconds * float64(time.Second) / steps)):
			job.Progress(float64(100*step/steps), fmt.Sprintf("Step %d of %d", step, steps))
		case <-ctx.Done():
			return images.SlowOutput{}, ctx.Err()
		}
	}
	return images.SlowOutput{Steps: steps}, nil
}
