package setup

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"heddle/internal/chat"
)

// published is a file whose exact content is known beforehand.
type published struct {
	name   string
	size   int64
	sha256 string
}

const (
	// stallLimit is how long a download may bring nothing before it is asked for again.
	stallLimit = time.Minute
	// fruitlessTries is how many attempts in a row may bring nothing new.
	fruitlessTries = 3
	// downloadLife is how long an unfinished download is kept for resuming.
	downloadLife = 7 * 24 * time.Hour
)

func (j *job) downloads() string { return filepath.Join(j.DataDir, "downloads") }

// sweepDownloads removes the downloads that nobody came back to.
func (j *job) sweepDownloads() {
	if j.DataDir == "" {
		return
	}
	files, _ := fs.Glob(os.DirFS(j.downloads()), "*/*")
	for _, file := range files {
		path := filepath.Join(j.downloads(), file)
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > downloadLife {
			_ = os.Remove(path)
		}
	}
}

// download brings a file into folder, carrying on from what is there, and checks it.
func (j *job) download(ctx context.Context, address string, want published, folder, model string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return j.storageFailure(err)
	}
	file, err := os.OpenFile(filepath.Join(folder, want.name), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return j.storageFailure(err)
	}
	defer file.Close()
	if err := j.fill(ctx, address, file, want.size, "Downloading "+model); err != nil {
		return declined(ctx, err)
	}
	digest := sha256.New()
	// One byte more than expected, so that a longer file fails too.
	content := io.NewSectionReader(file, 0, want.size+1)
	if _, err := io.Copy(io.MultiWriter(digest, j.meter(ctx, "Checking "+model, 0, want.size)), content); err != nil {
		return declined(ctx, j.storageFailure(err))
	}
	if hex.EncodeToString(digest.Sum(nil)) != want.sha256 {
		_ = file.Truncate(0)
		return wrongFile(want.name)
	}
	return nil
}

func wrongFile(name string) error {
	return &chat.Failure{
		Cause: fmt.Sprintf("The downloaded %s is not the published one, so it was thrown away.", name),
		Fix:   "Try again. If it happens twice, check HF_ENDPOINT and any proxy.",
	}
}

// fill fetches until the file has its size, for as long as attempts get further.
func (j *job) fill(ctx context.Context, address string, file *os.File, total int64, step string) error {
	furthest, fruitless := int64(-1), 0
	var lastErr error
	for {
		have, err := file.Seek(0, io.SeekEnd)
		if err != nil || have >= total {
			return err
		}
		if fruitless++; have > furthest {
			furthest, fruitless = have, 0
		}
		if fruitless == fruitlessTries || ctx.Err() != nil {
			return &chat.Failure{
				Cause: fmt.Sprintf("The download from Hugging Face failed (%v).", lastErr),
				Fix:   "Try again to resume it. HTTPS_PROXY sets a proxy, and HF_ENDPOINT a mirror.",
			}
		}
		lastErr = j.fetch(ctx, address, file, have, total, step)
		if failure, ok := errors.AsType[*chat.Failure](lastErr); ok {
			return failure
		}
		if _, ok := errors.AsType[*fs.PathError](lastErr); ok {
			return j.storageFailure(lastErr)
		}
		// The address may hold a mirror's password, or a signed link.
		if request, ok := errors.AsType[*url.Error](lastErr); ok {
			lastErr = request.Err
		}
	}
}

// fetch asks once for the rest of the file.
func (j *job) fetch(ctx context.Context, address string, file *os.File, have, total int64, step string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stallLimit, func() { cancel(errors.New("nothing arrived for a minute")) })
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	if have > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	whole := response.StatusCode == http.StatusOK
	resumed := strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", have))
	switch {
	case whole && response.ContentLength >= 0 && response.ContentLength != total:
		return wrongFile(filepath.Base(file.Name()))
	case whole:
		have = 0
	case response.StatusCode != http.StatusPartialContent || !resumed:
		return fmt.Errorf("the answer was %s", response.Status)
	}
	progress := j.meter(ctx, step, have, total)
	progress.alive = func() { watchdog.Reset(stallLimit) }
	_, err = io.CopyN(io.MultiWriter(io.NewOffsetWriter(file, have), progress), response.Body, total-have)
	return err
}

// meter is a writer that reports progress a thousand times at most, and fails once its context has ended.
type meter struct {
	stopped           func() error
	report            func(done int64)
	alive             func()
	done, next, total int64
}

func (j *job) meter(ctx context.Context, step string, done, total int64) *meter {
	return &meter{stopped: ctx.Err, report: func(done int64) { j.user.Progress(step, done, total) }, done: done, total: total}
}

func (m *meter) Write(data []byte) (int, error) {
	if m.done += int64(len(data)); m.done >= m.next {
		m.report(m.done)
		m.next = min(m.total, m.done+m.total/1000)
	}
	if m.alive != nil {
		m.alive()
	}
	return len(data), m.stopped()
}
