// Package query has the questions about facts that rules of several categories ask.
package query
