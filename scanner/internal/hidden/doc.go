// Package hidden finds text that a model reads and a person does not see:
// invisible characters, look-alike letters, encodings and padding.
package hidden
