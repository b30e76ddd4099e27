package archive

import (
	"fmt"
	"strconv"
	"strings"
)

// Code names the cause of a refusal. Codes are stable; messages are not.
type Code string

// The causes of a refusal.
const (
	TooLarge          Code = "archive_too_large"
	UnpackedTooLarge  Code = "unpacked_too_large"
	TooManyFiles      Code = "too_many_files"
	Empty             Code = "archive_empty"
	UnsupportedFormat Code = "unsupported_format"
	Truncated         Code = "archive_truncated"
	Corrupt           Code = "archive_corrupt"
	Encrypted         Code = "archive_encrypted"
	HeaderMismatch    Code = "header_mismatch"
	Overlapping       Code = "overlapping_entries"
	ExtraData         Code = "extra_data"
	UnsafePath        Code = "unsafe_path"
	DuplicatePath     Code = "duplicate_path"
	SpecialFile       Code = "special_file"
	NoSkillFile       Code = "no_skill_md"
	NotFound          Code = "not_found"
	CannotRead        Code = "cannot_read"
)

// OverLimit reports whether the cause is a limit rather than a defect.
func (c Code) OverLimit() bool {
	return c == TooLarge || c == UnpackedTooLarge || c == TooManyFiles
}

// Error is a refusal. Its message names the cause and the cure, and quotes
// uploaded names with their control characters escaped.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

const repack = "Pack the skill's folder again with a standard zip or tar tool."

func refuse(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// cause is the message without its cure, as a clause.
func (e *Error) cause() string {
	text := e.Message
	if i := strings.LastIndex(text, ". "); i > 0 {
		text = text[:i]
	}
	return strings.ToLower(text[:1]) + text[1:]
}

func quote(name string) string {
	const longest = 120
	if runes := []rune(name); len(runes) > longest {
		name = string(runes[:longest]) + "…"
	}
	return strconv.Quote(name)
}

func errTruncated() *Error {
	return refuse(Truncated, "The archive is truncated: it ends before its last entry or its directory. Check that the copy or upload finished, and send it again.")
}

func errCorrupt(detail string) *Error {
	return refuse(Corrupt, "The archive is corrupt: %s. %s", detail, repack)
}

func errExtraData(where string) *Error {
	return refuse(ExtraData, "The archive has extra data %s, as a prepended or concatenated archive does, and unpackers disagree about what it holds. %s", where, repack)
}

func errSpecialFile(name string) *Error {
	return refuse(SpecialFile, "The entry %s is a device, pipe or socket. Remove it: a skill holds only files, folders and links.", quote(name))
}
