// Package api has the types that cross the wire, for the server and the client
// alike. The pages render the same values, so the two cannot disagree.
// It imports no database code.
package api
