package api

// Parts is what became of each skill in a repository's or a plugin's archive.
type Parts[T any] struct {
	Items []Part[T]
	// Outside counts the files in no skill or plugin, which were left out.
	Outside int
}

// Part is one of those skills. It has a Result unless it was Refused.
type Part[T any] struct {
	Folder  string
	Result  T
	Refused string
}
