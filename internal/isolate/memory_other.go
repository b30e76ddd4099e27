//go:build !linux || race

package isolate

import (
	"errors"
	"time"
)

// capMemory watches Go's own memory where the kernel's limit is not enforced,
// or would count the race detector's shadow memory.
func capMemory(bytes int64) error {
	go func() {
		for range time.Tick(50 * time.Millisecond) {
			if mappedBytes() > bytes {
				exitWith(errors.New("out of memory"))
			}
		}
	}()
	return nil
}
