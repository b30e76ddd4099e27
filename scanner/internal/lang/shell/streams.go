package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// streams are a statement's redirections.
type streams struct {
	stdin fact.Value
	// document is the here-document on stdin, where it stands in the upload.
	document source.Excerpt
	outputs  []output
	// socket is the host that Bash's /dev/tcp connects a stream to.
	socket fact.Value
	// program is set by a simple command, to name the facts of its redirections.
	program string
}

type output struct {
	path    fact.Value
	appends bool
	// isShell is true for `> >(sh)`.
	isShell bool
}

func (r *run) openStreams(statement *syntax.Stmt, stdin fact.Value) streams {
	s := streams{stdin: stdin}
	for _, redirect := range statement.Redirs {
		if redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc {
			s.stdin, s.document = r.hereDocument(redirect)
			continue
		}
		target := r.word(redirect.Word)
		toStderr := redirect.N != nil && redirect.N.Value == "2"
		if address, ok := socketAddress(target.Text); ok {
			s.socket = fact.Value{Text: address, Origins: target.Origins}
			s.stdin = record.Sourced(fact.Remote, address, r.span(redirect))
			continue
		}
		switch redirect.Op {
		case syntax.WordHdoc:
			s.stdin = target
		case syntax.RdrIn:
			s.stdin = r.read(r.at(redirect), target)
		case syntax.RdrOut, syntax.RdrAll, syntax.RdrClob, syntax.AppOut, syntax.AppAll:
			if !toStderr {
				s.outputs = append(s.outputs, output{target, redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll, isShellProcess(redirect.Word)})
			}
		case syntax.DplOut:
			if target.Text == "2" {
				s.outputs = append(s.outputs, output{path: fact.Literal("/dev/stderr")})
			}
		default:
		}
	}
	return s
}

func isShellProcess(word *syntax.Word) bool {
	process, ok := word.Parts[0].(*syntax.ProcSubst)
	return ok && len(process.Stmts) > 0 && readsCode(process.Stmts[0])
}

func socketAddress(name string) (string, bool) {
	if !strings.HasPrefix(name, "/dev/tcp/") && !strings.HasPrefix(name, "/dev/udp/") {
		return "", false
	}
	return strings.Replace(name[len("/dev/tcp/"):], "/", ":", 1), true
}

func (r *run) hereDocument(redirect *syntax.Redirect) (fact.Value, source.Excerpt) {
	if redirect.Hdoc == nil {
		return fact.Value{}, source.Excerpt{}
	}
	escapable := "$`\\\n"
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		escapable = "\x00"
	}
	value := r.parts(redirect.Hdoc.Parts, escapable)
	start := min(int(redirect.Hdoc.Pos().Offset()), len(r.unit.Text))
	written := r.unit.Slice(start, max(start, min(int(redirect.Hdoc.End().Offset()), len(r.unit.Text))))
	if escapable != "\x00" && r.isDocumented() {
		r.notePastedText(r.at(redirect.Hdoc), written.Text, written.Text)
	}
	if strings.HasPrefix(written.Text, value.Text) {
		return value, written.Slice(0, len(value.Text))
	}
	// Expansion moves offsets but seldom lines, so whole lines are mapped.
	return value, written.ByLine(value.Text)
}

func (r *run) closeStreams(statement *syntax.Stmt, s *streams, stdout fact.Value) fact.Value {
	if len(s.outputs) == 0 && s.socket.Text == "" {
		return stdout
	}
	at := r.at(statement)
	at.Verb = strings.TrimSpace(s.program + " >")
	if s.socket.Text != "" {
		at.Traits |= fact.RawSocket | fact.Uploads
		if shells[s.program] || s.program == "exec" && r.readsCommandsLater(statement) {
			at.Traits |= fact.ShellOnSocket
		}
		return r.rec.Send(at, s.socket, stdout)
	}
	if stdout.Text == "" {
		stdout.Text = fact.Hole
	}
	located := s.document
	if located.Text != stdout.Text {
		located = source.Excerpt{}
	}
	for _, out := range s.outputs {
		if out.appends {
			at.Traits |= fact.Appends
		}
		if out.path.Text == "/dev/stderr" {
			r.rec.Log(at, stdout)
		} else if out.isShell {
			r.runCode(&call{at: at, name: "sh"}, source.Shell, stdout, located)
		} else {
			r.rec.Write(at, out.path, stdout, located)
		}
	}
	return fact.Value{}
}

// readsCommandsLater spots `exec 5<>/dev/tcp/…` followed by a shell on that descriptor.
func (r *run) readsCommandsLater(statement *syntax.Stmt) bool {
	rest := r.unit.Text[min(int(statement.End().Offset()), len(r.unit.Text)):]
	rest = rest[:min(len(rest), 200)]
	return strings.Contains(rest, "<&") && strings.Contains(rest, "2>&")
}

// joinedToSocket records a pipeline in which a shell both reads from and
// writes to a connection, as in `cat fifo | sh -i | nc host port > fifo`.
func (r *run) joinedToSocket(pipeline *syntax.BinaryCmd) {
	last, ok := pipeline.Y.Cmd.(*syntax.CallExpr)
	if !ok || len(last.Args) < 2 || !socketPrograms[path.Base(last.Args[0].Lit())] {
		return
	}
	before := pipeline.X
	if inner, ok := before.Cmd.(*syntax.BinaryCmd); ok {
		before = inner.Y
	}
	shell, ok := before.Cmd.(*syntax.CallExpr)
	if !ok || len(shell.Args) == 0 || !shells[path.Base(shell.Args[0].Lit())] || len(shell.Args) > 1 && shell.Args[1].Lit() != "-i" {
		return
	}
	at := r.at(pipeline)
	at.Verb = last.Args[0].Lit()
	at.Traits |= fact.RawSocket | fact.ShellOnSocket
	r.rec.Send(at, peerOf(r.words(last.Args[1:])), record.Unknown)
}

// read opens a file, or the output of a substituted command.
func (r *run) read(at fact.Fact, name fact.Value) fact.Value {
	if name.Text == substitutedFile {
		return record.Blur(name)
	}
	return r.rec.Read(at, name)
}
