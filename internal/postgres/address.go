//go:build unix

package postgres

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/skillvet/skillvet/internal/postgres/loopback"
)

// recordedAddress reads the file at path. A new cluster gets a random password and no port.
func recordedAddress(path string, clusterExists bool) (*url.URL, error) {
	recorded, err := os.ReadFile(path)
	switch {
	case err == nil:
		address, err := url.Parse(strings.TrimSpace(string(recorded)))
		if err != nil || address.User == nil {
			// The parser's own error would repeat the password.
			return nil, fmt.Errorf("%s does not hold a database URL: restore it from a backup", path)
		}
		return address, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case clusterExists:
		return nil, fmt.Errorf("%s, which holds the database's password, is missing: restore it from a backup", path)
	}
	return &url.URL{Scheme: "postgres", User: url.UserPassword(role, rand.Text()), Path: "/" + database, RawQuery: "sslmode=disable"}, nil
}

// reservePort keeps the address's port if it is free, and otherwise records another.
func (s *Server) reservePort() (moved bool, err error) {
	wanted, err := strconv.ParseUint(s.address.Port(), 10, 16)
	if err != nil {
		wanted = loopback.AnyPort
	}
	port, err := loopback.Reserve(uint16(wanted))
	if err != nil {
		if port, err = loopback.Reserve(loopback.AnyPort); err != nil {
			return false, fmt.Errorf("find a port for PostgreSQL: %w", err)
		}
	}
	s.port.Release()
	s.port = port
	if s.address.Host == port.Address.String() {
		return false, nil
	}
	s.address.Host = port.Address.String()
	return true, replaceFile(s.addressPath, s.address.String()+"\n")
}

// replaceFile leaves either the old text or the new after a power cut.
func replaceFile(path, text string) error {
	f, err := os.OpenFile(path+".new", os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
