package convert

import (
	"bufio"
	"io"
	"math"

	"github.com/x448/float16"
)

// blockSize weights share one scale in the Q8_0 format.
const blockSize = 32

// tensor is one matrix or vector on its way from bfloat16 to Q8_0 or float32.
type tensor struct {
	name          string
	source        io.Reader
	rows, columns int
	quantized     bool
	// group is the rows of one rotary attention head, or 1.
	// The publisher stores a head's two halves apart, and llama.cpp wants them interleaved.
	group int
}

func (t tensor) size() int {
	if t.quantized {
		return t.rows * t.columns / blockSize * (2 + blockSize)
	}
	return t.rows * t.columns * 4
}

func (t tensor) write(out io.Writer) error {
	width := t.columns * 2
	source, group := bufio.NewReaderSize(t.source, 1<<16), make([]byte, t.group*width)
	encode, encoded := appendFloats, []byte(nil)
	if t.quantized {
		encode = appendBlocks
	}
	for range t.rows / t.group {
		if _, err := io.ReadFull(source, group); err != nil {
			return err
		}
		encoded = encoded[:0]
		for i := range t.group {
			row := i/2 + i%2*(t.group/2)
			encoded = encode(encoded, group[row*width:][:width])
		}
		if _, err := out.Write(encoded); err != nil {
			return err
		}
	}
	_, err := out.Write(padding(t.size()))
	return err
}

// widen reads a bfloat16, which is the upper half of a float32.
func widen(half uint16) float32 { return math.Float32frombits(uint32(half) << 16) }

func appendFloats(out, row []byte) []byte {
	for ; len(row) > 0; row = row[2:] {
		out = append(out, 0, 0, row[0], row[1])
	}
	return out
}

func appendBlocks(out, row []byte) []byte {
	for ; len(row) > 0; row = row[2*blockSize:] {
		var weights [blockSize]float32
		var largest uint16
		for i := range weights {
			half := little.Uint16(row[2*i:])
			// Without their signs, floats compare as their bits do.
			weights[i], largest = widen(half), max(largest, half&0x7fff)
		}
		scale, inverse := widen(largest)/127, float32(0)
		if scale != 0 {
			inverse = 1 / scale
		}
		out = little.AppendUint16(out, float16.Fromfloat32(scale).Bits())
		for _, weight := range weights {
			scaled := float64(weight * inverse)
			out = append(out, byte(int8(scaled+math.Copysign(0.5, scaled))))
		}
	}
	return out
}
