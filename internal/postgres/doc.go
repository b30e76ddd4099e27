// Package postgres runs a private PostgreSQL server for a skillvet that was
// given no DATABASE_URL. It keeps these under the data directory:
//
//	postgres/cluster  the database files, which are never deleted
//	postgres.url      the address and the generated password
//	postgres.log      the server's log
//	postgres.lock     locked for as long as a skillvet owns the server
package postgres
