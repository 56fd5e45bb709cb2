package convert

import (
	"encoding/binary"
	"math"
)

var little = binary.LittleEndian

// GGUF's codes for the types of values and of tensors.
const (
	typeUint32  = 4
	typeInt32   = 5
	typeFloat32 = 6
	typeBool    = 7
	typeString  = 8
	typeArray   = 9

	tensorFloat32 = 0
	tensorQ8      = 8

	version   = 3
	alignment = 32
)

// entry is one encoded key with its value.
type entry []byte

func key(name string, kind uint32) []byte { return little.AppendUint32(appendText(nil, name), kind) }

func appendText(out []byte, value string) []byte {
	return append(little.AppendUint64(out, uint64(len(value))), value...)
}

func array(name string, kind uint32, length int) []byte {
	return little.AppendUint64(little.AppendUint32(key(name, typeArray), kind), uint64(length))
}

func off(name string) entry         { return append(key(name, typeBool), 0) }
func text(name, value string) entry { return appendText(key(name, typeString), value) }

func number(name string, value uint32) entry {
	return little.AppendUint32(key(name, typeUint32), value)
}

func fraction(name string, value float32) entry {
	return little.AppendUint32(key(name, typeFloat32), math.Float32bits(value))
}

func texts(name string, values []string) entry {
	out := array(name, typeString, len(values))
	for _, value := range values {
		out = appendText(out, value)
	}
	return out
}

func integers(name string, values []int32) entry {
	out := array(name, typeInt32, len(values))
	for _, value := range values {
		out = little.AppendUint32(out, uint32(value))
	}
	return out
}

// header returns everything before the tensors' data, and the size of the whole file.
func header(entries []entry, tensors []tensor) (head []byte, size int64) {
	head = little.AppendUint32([]byte("GGUF"), version)
	head = little.AppendUint64(little.AppendUint64(head, uint64(len(tensors))), uint64(len(entries)))
	for _, encoded := range entries {
		head = append(head, encoded...)
	}
	for _, t := range tensors {
		shape, kind := []int{t.columns}, uint32(tensorFloat32)
		if t.quantized {
			shape, kind = append(shape, t.rows), tensorQ8
		}
		head = little.AppendUint32(appendText(head, t.name), uint32(len(shape)))
		for _, length := range shape {
			head = little.AppendUint64(head, uint64(length))
		}
		head = little.AppendUint64(little.AppendUint32(head, kind), uint64(size))
		size += int64(t.size() + len(padding(t.size())))
	}
	head = append(head, padding(len(head))...)
	return head, size + int64(len(head))
}

func padding(size int) []byte { return make([]byte, (alignment-size%alignment)%alignment) }
