package history

import (
	"sync"

	"github.com/klauspost/compress/zstd"

	"pointbot/estimator/story"
)

// packed is a story's description and acceptance criteria, compressed. They
// would be a third of a history's memory, and are seldom read again.
type packed struct {
	data string
	// split is the length of the description.
	split int
}

// The options are constants, so neither constructor fails.
var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true),
			zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16))
		return encoder
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		return decoder
	})
)

func pack(s story.Story) packed {
	return packed{data: string(packer().EncodeAll([]byte(s.Description+s.AcceptanceCriteria), nil)), split: len(s.Description)}
}

func (p packed) unpack(title string) story.Story {
	text, err := unpacker().DecodeAll([]byte(p.data), nil)
	if err != nil {
		panic(err) // The data is pack's own.
	}
	return story.Story{Title: title, Description: string(text[:p.split]), AcceptanceCriteria: string(text[p.split:])}
}
