package isolate

import (
	"sync"
	"time"
)

// progress tells the parent which file a scan is working on. Each message wakes
// the parent, so none is sent during a first while, in which most scans end.
type progress struct {
	mutex sync.Mutex
	send  func(reply)
	timer *time.Timer
	file  string
	quiet bool
}

func startProgress(quietFor time.Duration, send func(reply)) *progress {
	p := &progress{send: send, quiet: quietFor > 0}
	p.timer = time.AfterFunc(quietFor, p.speakUp)
	return p
}

func (p *progress) speakUp() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.quiet {
		p.quiet = false
		p.send(reply{File: p.file})
	}
}

func (p *progress) onFile(path string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if path != p.file && !p.quiet {
		p.send(reply{File: path})
	}
	p.file = path
}

// stop returns once no more messages can be sent.
func (p *progress) stop() {
	p.timer.Stop()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.quiet = false
}
