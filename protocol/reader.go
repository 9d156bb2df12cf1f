package protocol

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// FrameReader cuts a stream into frames, however reads split or join them.
type FrameReader struct {
	source *bufio.Reader
}

// NewFrameReader returns a reader of the frames in r.
func NewFrameReader(r io.Reader) *FrameReader { return &FrameReader{bufio.NewReader(r)} }

// Next returns the body of the next frame, which the caller owns. The error is
// [io.EOF] only when the stream ends between two frames.
func (r *FrameReader) Next() ([]byte, error) {
	if _, err := r.source.Peek(1); err != nil {
		return nil, err
	}
	length, err := binary.ReadUvarint(r.source)
	if err != nil {
		return nil, fmt.Errorf("the frame's length prefix is broken: %w", err)
	}
	if length > MaxFrameBytes {
		return nil, fmt.Errorf("the frame announces %d bytes, over the limit of %d (8 MiB)", length, MaxFrameBytes)
	}
	body := make([]byte, length)
	n, err := io.ReadFull(r.source, body)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("the frame is cut: it announces %d bytes and has %d", length, n)
	}
	return body, err
}
